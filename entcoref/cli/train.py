"""`entcoref train`."""

import argparse
import logging
from pathlib import Path

from entcoref.cli.model_options import keep_compilations


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("config", type=Path, metavar="CONFIG", help="a TOML file")
    add("--data", required=True, help="a release zip, a folder, a file or a Hub dataset")
    add("--out", required=True, type=Path, help="the run's folder, and then a model")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="override the config")
    hosts = parser.add_argument_group("several hosts (run the same command on each)")
    hosts.add_argument("--distributed", action="store_true", help="on TPU, Slurm or Open MPI")
    hosts.add_argument("--coordinator", metavar="HOST:PORT", help="elsewhere: process 0's address")
    hosts.add_argument("--processes", type=int, metavar="N", help="how many processes there are")
    hosts.add_argument("--process", type=int, metavar="I", help="which of them this is, from 0")


def run(arguments: argparse.Namespace) -> None:
    from entcoref.runtime.backend import start_jax
    from entcoref.training.hosts import connect, together

    hosts = arguments.coordinator, arguments.processes, arguments.process
    if arguments.distributed or hosts != (None, None, None):
        connect(*hosts)
    else:
        keep_compilations()
        start_jax()  # within a quota and OMP_NUM_THREADS

    from entcoref.training.config import read_config
    from entcoref.training.loop import Run

    with together():
        training = Run(read_config(arguments.config, arguments.set), arguments.data, arguments.out)
    training.train()
    logging.getLogger(__name__).info("The model is in %s", arguments.out)
