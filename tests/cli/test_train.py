import json
import shutil
import socket
import time

import pytest

from entcoref.cli import main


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


def test_four_devices_resume_one_devices_run_with_its_losses(
    start, command, out, trained, model_folder
):
    shutil.copytree(trained[2][180], out)
    process = start(*command, "--set", "data.dev=[]", JAX_PLATFORMS="cpu", JAX_NUM_CPU_DEVICES="4")
    assert "on 4 devices" in finish(process)
    assert_same_losses(out, model_folder)


def test_two_processes_give_the_losses_of_one(start, command, out, trained, model_folder):
    shutil.copytree(trained[2][180], out)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command += ["--set", "data.dev=[]", "--coordinator", address, "--processes", "2"]
    processes = [
        start(
            *command, "--process", number, JAX_PLATFORMS="cpu", JAX_COORDINATOR_BIND_ADDRESS=address
        )
        for number in (0, 1)
    ]
    for process in processes:
        assert "on 2 devices" in finish(process)
    assert_same_losses(out, model_folder)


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
