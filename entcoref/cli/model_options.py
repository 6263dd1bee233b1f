"""The options that choose and tune a model, for the commands that run one."""

import argparse
import os
import sys
from typing import TYPE_CHECKING

from entcoref.runtime.threads import checked_threads, thread_limit

if TYPE_CHECKING:
    from entcoref.cues.cast import Cast
    from entcoref.inference.resolver import Resolver

_DECODING = ("slots", "link_threshold")


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", default="en", help="a bundled name (default: en), a folder or a Hub id")
    add("--style", metavar="CORPUS", help="follow this training corpus's conventions")
    add_machine_options(parser)
    add("--slots", type=int, metavar="N", help="how many entities the memory holds")
    add(
        "--link-threshold",
        type=float,
        metavar="P",
        help="link only with this probability or more: higher is more precise",
    )


def add_machine_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--precision",
        default="auto",
        choices=("auto", "f32", "bf16", "int8"),
        help="of the encoder",
    )
    parser.add_argument(
        "--threads",
        type=int,
        metavar="N",
        help="the most cores to use (default: OMP_NUM_THREADS, or all that a quota allows)",
    )


def add_cast_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cast", metavar="FILE", help="the entities that are known: JSON Lines, in UTF-8"
    )


def load_cast(arguments: argparse.Namespace) -> "Cast | None":
    from entcoref.cues.cast import read_cast

    return read_cast(arguments.cast) if arguments.cast else None


def load_resolver(arguments: argparse.Namespace) -> "Resolver":
    decoding = {
        name: value for name in _DECODING if (value := getattr(arguments, name)) is not None
    }
    return open_model(arguments.model, arguments, **decoding)


def open_model(name: str, arguments: argparse.Namespace, **decoding: float) -> "Resolver":
    """Load a model as `add_machine_options` were set."""
    threads = checked_threads(arguments.threads)
    if "numpy" not in sys.modules:  # at its import, its BLAS starts a thread for every core
        os.environ.setdefault("OPENBLAS_NUM_THREADS", str(thread_limit(threads)))
    from entcoref.inference.resolver import load

    keep_compilations()
    return load(name, precision=arguments.precision, threads=threads, **decoding)


def keep_compilations() -> None:
    """Turn on JAX's persistent cache. A command's `--help` must not wait for JAX's import."""
    from entcoref.runtime import backend

    backend.keep_compilations()
