import os
import socket
import subprocess
import sys

import jax
import pytest
from jax._src import distributed
from jax._src.clusters import Mpi4pyCluster

from entcoref.errors import ConfigError
from entcoref.training import hosts

SLURM = {"SLURM_JOB_ID": "7", "SLURM_STEP_NODELIST": "127.0.0.1", "SLURM_STEP_NUM_NODES": "2"}
SLURM |= {"SLURM_NTASKS": "2", "SLURM_PROCID": "1", "SLURM_LOCALID": "0"}
MPI = {"OMPI_MCA_orte_hnp_uri": "4096.0;tcp://127.0.0.1:1", "OMPI_COMM_WORLD_SIZE": "4"}
MPI |= {"OMPI_COMM_WORLD_RANK": "3", "OMPI_COMM_WORLD_LOCAL_RANK": "0"}
# As mpirun 5.0.11 sets them, but for the names of the hosts.
MPI5 = {"OMPI_VERSION": "5.0.11", "OMPI_COMM_WORLD_SIZE": "4", "OMPI_COMM_WORLD_RANK": "3"}
MPI5 |= {"OMPI_COMM_WORLD_LOCAL_RANK": "1", "OMPI_COMM_WORLD_LOCAL_SIZE": "2"}
MPI5 |= {"PMIX_NAMESPACE": "prterun-node-1-15906@1", "PMIX_HOSTNAME": "node-2"}


@pytest.fixture
def connect(monkeypatch):
    """JAX reads an environment, and is stopped before it opens a connection. Gives its choices."""

    def run(environment, coordinator=None, mpi4py=False):
        chosen = {"jax_cuda_visible_devices": "all"}

        def stop(address, process, **_):
            chosen.update(address=address, process=process)
            raise InterruptedError

        def serve(_, processes, **__):
            chosen.update(processes=processes)

        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", environment | {"TPU_SKIP_MDS_QUERY": "1"})
            patch.setattr(hosts, "find_spec", lambda _: mpi4py)
            patch.setattr(distributed.config, "update", chosen.__setitem__)
            patch.setattr(distributed._jax, "get_distributed_runtime_service", serve)
            patch.setattr(distributed._jax, "get_distributed_runtime_client", stop)
            patch.setattr(jax.distributed, "initialize", distributed.State().initialize)
            with pytest.raises(InterruptedError):
                hosts.connect(coordinator, None, None)
        return chosen

    return run


@pytest.mark.parametrize(
    ("environment", "visible"),
    [
        (SLURM, "all"),
        (SLURM | {"SLURM_NTASKS": "8", "SLURM_LOCALID": "3"}, "3"),
        (SLURM | {"JAX_LOCAL_DEVICE_IDS": "0,2"}, "0,2"),
        (MPI | {"OMPI_COMM_WORLD_LOCAL_SIZE": "1"}, "all"),
        (SLURM | MPI | {"OMPI_COMM_WORLD_LOCAL_SIZE": "2"}, "0"),
        (MPI5 | {"OMPI_COMM_WORLD_LOCAL_SIZE": "1"}, "all"),
        (SLURM | MPI5, "1"),
        (MPI5 | {"JAX_LOCAL_DEVICE_IDS": "2,3"}, "2,3"),
    ],
)
def test_a_process_alone_on_its_host_takes_all_gpus(connect, environment, visible):
    assert connect(environment)["jax_cuda_visible_devices"] == visible


@pytest.mark.parametrize("around", [{}, SLURM])
def test_under_open_mpi_5_all_meet_on_the_host_of_mpirun(connect, around):
    first = connect(around | MPI5 | {"OMPI_COMM_WORLD_RANK": "0", "PMIX_HOSTNAME": "node-1"})
    last = connect(around | MPI5)
    assert (first["process"], last["process"], first["processes"]) == (0, 3, 4)
    assert first["address"] == last["address"]
    assert first["address"].startswith("node-1:")


def test_two_open_mpi_jobs_on_one_host_have_a_port_each(connect):
    other = MPI5 | {"PMIX_NAMESPACE": "prterun-node-1-15907@1"}
    assert connect(MPI5)["address"] != connect(other)["address"]


def test_under_open_mpi_5_the_user_may_choose_the_address(connect):
    assert connect(MPI5, "node-3:99")["address"] == "node-3:99"
    assert connect(MPI5 | {"JAX_COORDINATOR_ADDRESS": "node-3:99"})["address"] == "node-3:99"
    assert connect(MPI5 | {"JAX_COORDINATOR_PORT": "99"})["address"] == "node-1:99"


def test_mpi4py_finds_a_first_process_that_is_not_beside_mpirun(connect, monkeypatch):
    monkeypatch.setattr(Mpi4pyCluster, "is_env_present", lambda: True)
    monkeypatch.setattr(Mpi4pyCluster, "get_coordinator_address", lambda **_: "node-2:99")
    assert connect(MPI5 | {"OMPI_COMM_WORLD_RANK": "0"}, mpi4py=True)["address"] == "node-2:99"


@pytest.mark.parametrize(
    "environment", [MPI5 | {"OMPI_COMM_WORLD_RANK": "0"}, MPI5 | {"PMIX_NAMESPACE": "7"}, {}]
)
def test_a_cluster_that_hides_its_first_process_gets_a_message(connect, environment):
    with pytest.raises(ConfigError, match="ive --coordinator"):
        connect(environment)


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
