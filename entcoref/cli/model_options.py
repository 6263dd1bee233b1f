"""The options that choose and tune a model, for the commands that run one."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from entcoref.discourse.cast import Cast
    from entcoref.inference.resolver import Resolver

_DECODING = ("slots", "link_threshold")


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", default="en", help="a bundled name (default: en), a folder or a Hub id")
    add("--style", metavar="CORPUS", help="follow this training corpus's conventions")
    add(
        "--precision",
        default="auto",
        choices=("auto", "f32", "bf16", "int8"),
        help="of the encoder",
    )
    add("--slots", type=int, metavar="N", help="how many entities the memory holds")
    add(
        "--link-threshold",
        type=float,
        metavar="P",
        help="link only with this probability or more: higher is more precise",
    )


def add_cast_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cast", metavar="FILE", help="the entities that are known: JSON Lines, in UTF-8"
    )


def load_cast(arguments: argparse.Namespace) -> "Cast | None":
    from entcoref.discourse.cast import read_cast

    return read_cast(arguments.cast) if arguments.cast else None


def load_resolver(arguments: argparse.Namespace) -> "Resolver":
    from entcoref.inference.resolver import load

    keep_compilations()
    decoding = {
        name: value for name in _DECODING if (value := getattr(arguments, name)) is not None
    }
    return load(arguments.model, precision=arguments.precision, **decoding)


def keep_compilations() -> None:
    """Turn on JAX's persistent cache. The setting is global, so only our own commands do this."""
    import jax

    if "JAX_COMPILATION_CACHE_DIR" not in os.environ:
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        folder = home / "entcoref/jax" / sys.implementation.cache_tag  # Pythons compress unalike
        jax.config.update("jax_compilation_cache_dir", str(folder))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
