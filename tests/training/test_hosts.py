import os
import socket
import subprocess
import sys

import jax
import pytest
from jax._src import distributed

from entcoref.training import hosts

SLURM = {"SLURM_JOB_ID": "7", "SLURM_STEP_NODELIST": "127.0.0.1", "SLURM_STEP_NUM_NODES": "2"}
SLURM |= {"SLURM_NTASKS": "2", "SLURM_PROCID": "1", "SLURM_LOCALID": "0"}
MPI = {"OMPI_MCA_orte_hnp_uri": "4096.0;tcp://127.0.0.1:1", "OMPI_COMM_WORLD_SIZE": "4"}
MPI |= {"OMPI_COMM_WORLD_RANK": "3", "OMPI_COMM_WORLD_LOCAL_RANK": "0"}


@pytest.mark.parametrize(
    ("environment", "visible"),
    [
        (SLURM, "all"),
        (SLURM | {"SLURM_NTASKS": "8", "SLURM_LOCALID": "3"}, "3"),
        (SLURM | {"JAX_LOCAL_DEVICE_IDS": "0,2"}, "0,2"),
        (MPI | {"OMPI_COMM_WORLD_LOCAL_SIZE": "1"}, "all"),
        (SLURM | MPI | {"OMPI_COMM_WORLD_LOCAL_SIZE": "2"}, "0"),
    ],
)
def test_a_process_alone_on_its_host_takes_all_gpus(monkeypatch, environment, visible):
    """JAX reads the environment, and is stopped before it opens a connection."""
    settings = {"jax_cuda_visible_devices": "all"}

    def stop(*_, **__):
        raise InterruptedError

    monkeypatch.setattr(os, "environ", environment | {"TPU_SKIP_MDS_QUERY": "1"})
    monkeypatch.setattr(distributed.config, "update", settings.__setitem__)
    monkeypatch.setattr(distributed._jax, "get_distributed_runtime_client", stop)
    monkeypatch.setattr(jax.distributed, "initialize", distributed.State().initialize)
    with pytest.raises(InterruptedError):
        hosts.connect(None, None, None)
    assert settings["jax_cuda_visible_devices"] == visible


PROCESS = """
import os, signal, sys, time
import jax
from entcoref.errors import TrainingError
from entcoref.training.hosts import Preemption, together

address, number = sys.argv[1], int(sys.argv[2])
jax.distributed.initialize(
    address, 2, number, cluster_detection_method="deactivate",
    coordinator_bind_address=address, shutdown_timeout_seconds=2,
)
jax.devices()
preemption, step = Preemption(), 1
if number == 1:
    os.kill(os.getpid(), signal.SIGTERM)
while not preemption.due():
    with together():
        step += 1
print(step)
try:
    with together():
        if number == 0:
            time.sleep(3)  # longer than the barrier at exit allows
            raise TrainingError("the disk is full")
except TrainingError as error:
    print(error)
"""


@pytest.mark.slow
def test_processes_stop_at_one_step_wait_for_a_slow_one_and_share_its_error():
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    settings = {"stdout": subprocess.PIPE, "env": os.environ | {"JAX_PLATFORMS": "cpu"}}
    processes = [
        subprocess.Popen([sys.executable, "-c", PROCESS, address, number], text=True, **settings)
        for number in "01"
    ]
    try:
        first, second = (each.communicate(timeout=120)[0].splitlines()[-2:] for each in processes)
    finally:
        for each in processes:
            each.kill()
    assert [each.returncode for each in processes] == [0, 0]
    assert first[1] == "the disk is full"
    assert second == [first[0], "process 0 stopped: the disk is full"]
