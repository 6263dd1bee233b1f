import json
import shutil
import socket
import time

import pytest

from entcoref.cli import main
from entcoref.errors import TrainingError
from entcoref.runtime.locks import FOLDER_LOCK, exclusive


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def command(config_file, corpus_folder, out):
    return ["train", str(config_file), "--data", str(corpus_folder), "--out", str(out)]


def journal(folder):
    return list(map(json.loads, (folder / "metrics.jsonl").read_text().splitlines()))


def finish(process):
    errors = process.communicate(timeout=600)[1].decode()
    assert process.returncode == 0, errors
    return errors


def assert_same_losses(folder, model_folder):
    """Those of the steps after 180. Sums in another order round differently."""
    rows = zip(journal(folder)[180:], journal(model_folder)[180:], strict=True)
    for found, expected in rows:
        for name in "loss", "gradient_norm":
            assert found[name] == pytest.approx(expected[name], rel=1e-3)


@pytest.mark.slow
def test_a_killed_run_ends_with_the_same_weights(start, command, out, model_folder, capsys):
    process = start(*command)
    while not (out / "checkpoint.safetensors").exists():
        assert process.poll() is None, process.stderr.read().decode()
        time.sleep(0.05)
    process.kill()
    process.wait()
    assert (out / "metrics.jsonl").read_text().count("\n") < 200
    assert main(command) == 0
    assert "Resuming" in capsys.readouterr().err
    for name in "model.safetensors", "config.json":
        assert (out / name).read_bytes() == (model_folder / name).read_bytes()


@pytest.mark.slow
def test_four_devices_resume_one_devices_run_with_its_losses(
    start, command, out, trained, model_folder
):
    shutil.copytree(trained[2][180], out)
    process = start(*command, "--set", "data.dev=[]", JAX_PLATFORMS="cpu", JAX_NUM_CPU_DEVICES="4")
    assert "on 4 devices" in finish(process)
    assert_same_losses(out, model_folder)


@pytest.fixture
def two_processes(start, command):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    hosts = "--coordinator", address, "--processes", "2", "--process"
    environment = {"JAX_PLATFORMS": "cpu", "JAX_COORDINATOR_BIND_ADDRESS": address}
    return lambda: [start(*command, *hosts, each, **environment) for each in (0, 1)]


@pytest.mark.slow
def test_two_processes_save_when_one_is_preempted_and_give_the_losses_of_one(
    two_processes, command, out, trained, model_folder
):
    shutil.copytree(trained[2][180], out)
    processes = two_processes()
    for line in processes[1].stderr:
        if b"on 2 devices" in line:
            break
    processes[1].terminate()
    errors = [process.communicate(timeout=600)[1].decode() for process in processes]
    assert [process.returncode for process in processes] == [143, 143], errors
    step = journal(out)[-1]["step"]
    assert 180 < step < 200
    assert all(f"saved at step {step};" in each for each in errors)
    assert main(command) == 0
    assert_same_losses(out, model_folder)


@pytest.mark.slow
def test_both_processes_end_when_their_folder_is_in_use(two_processes, out):
    out.mkdir()
    with exclusive(out / FOLDER_LOCK, "", TrainingError):
        for process in two_processes():
            assert b"is in use by another run" in process.communicate(timeout=200)[1]
            assert process.returncode == 1


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--set", "train.step=5"], "did you mean 'train.steps'?"),
        (["--data", "absent"], "absent"),
    ],
)
def test_a_mistake_gives_one_message(command, out, capsys, more, message):
    assert main(command + more) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not out.exists()
