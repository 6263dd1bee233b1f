"""The limit on cores: where its default comes from, and that the libraries keep to it."""

import os
import pickle
import subprocess
import sys

import pytest

import entcoref
from entcoref.errors import ConfigError
from entcoref.runtime import threads
from entcoref.runtime.threads import thread_limit

NOTE = "Ada wrote to Tom. She thanked him. He answered her."


@pytest.fixture
def host(tmp_path, monkeypatch):
    """A machine of 64 cores. Call it with /proc/self/cgroup, and the files below /sys/fs/cgroup."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)), raising=False)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(threads, "CGROUPS", tmp_path)
    monkeypatch.setattr(threads, "MEMBERSHIP", tmp_path / "membership")

    def describe(membership, files):
        for name, content in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")

    return describe


def v1(group, quota):
    return {f"cpu/{group}/cpu.cfs_quota_us": quota, f"cpu/{group}/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {}, 64),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "200000 100000"}, 2),
        ("0::/", {"cpu.max": "125000 50000"}, 3),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "9900000 100000"}, 64),
        ("0::/pod/a:b", {"pod/cpu.max": "400000 100000", "pod/a:b/cpu.max": "max 100000"}, 4),
        ("0::/mine", {"other/cpu.max": "100000 100000"}, 64),
        ("5:cpuset:/\n4:cpu,cpuacct:/\n0::/", v1(".", -1), 64),
        ("5:cpuset:/\n4:cpu,cpuacct:/docker/3f2a", v1(".", 300_000), 3),
        ("4:cpu:/slurm/job", v1(".", -1) | v1("slurm/job", 500_000), 5),
    ],
)
def test_the_default_heeds_a_quota(host, membership, files, cores):
    host(membership, files)
    assert thread_limit() == cores


@pytest.mark.parametrize(
    ("value", "cores"), [("3", 3), (" 4,2", 4), ("128", 64), ("", 64), ("0", 64), ("many", 64)]
)
def test_the_default_heeds_openmps_variable(host, monkeypatch, value, cores):
    monkeypatch.setenv("OMP_NUM_THREADS", value)
    assert thread_limit() == cores


def test_a_number_overrules_the_variable_but_not_the_quota(host, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    host("0::/", {"cpu.max": "800000 100000"})
    assert (thread_limit(4), thread_limit(16)) == (4, 8)


@pytest.mark.parametrize("wrong", [0, -1, 1.5, "2", True])
def test_an_impossible_number_is_refused(note_model, wrong):
    with pytest.raises(ConfigError, match="threads must be a whole number, 1 or more"):
        entcoref.load(note_model, threads=wrong)


@pytest.mark.filterwarnings("ignore:JAX was started")
def test_a_pickled_resolver_keeps_the_encoder_to_its_limit(host, note_model):
    pytest.importorskip("onnxruntime")
    resolver = pickle.loads(pickle.dumps(entcoref.load(note_model, precision="int8", threads=3)))
    found = list(resolver.pipe([NOTE] * 12))
    sessions = resolver._engine.encoder.weights.int8._sessions.values()
    assert [each.get_session_options().intra_op_num_threads for each in sessions] == [3]
    assert "_workers" not in vars(resolver._engine.encoder)  # they would run beside those three
    host("0::/", {"cpu.max": "200000 100000"})
    assert list(entcoref.load(note_model, precision="int8").pipe([NOTE] * 12)) == found


@pytest.mark.skipif(sys.platform != "linux", reason="threads are counted in /proc")
def test_xla_starts_as_many_threads_as_the_first_resolver_allows(note_model):
    code = """if True:
        import os, pathlib, sys, warnings
        import entcoref
        from entcoref.runtime import threads as limits
        limits.available_cores = lambda: 64
        for threads in 5, 6, 2:
            with warnings.catch_warnings(record=True) as said:
                assert entcoref.load(sys.argv[1], threads=threads)(sys.argv[2]).chains
            names = [each.read_text() for each in pathlib.Path("/proc/self/task").glob("*/comm")]
            print(sum("XLAEigen" in name for name in names), *(each.message for each in said))
        assert "PJRT_NPROC" not in os.environ
    """
    command = [sys.executable, "-c", code, note_model, NOTE]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert lines[:2] == ["5", "5"]
    assert lines[2].startswith("5 JAX was started with 5 threads")
