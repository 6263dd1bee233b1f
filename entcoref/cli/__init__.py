"""The `entcoref` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import atexit
import gc
import logging
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from entcoref import __version__
from entcoref.errors import EntcorefError, EntcorefWarning

COMMANDS = {
    "resolve": "find the entities of texts or corpus files",
    "stream": "resolve text as it arrives, and write one JSON event a line",
    "cast": "list the people of a story, and who meets whom",
    "entities": "list the named entities of many documents, each once",
    "score": "score a response against a key, as the CorefUD scorer does",
    "convert": "turn one format into another",
    "train": "train a model, or resume its training",
    "compare": "train and score several architectures under the same conditions",
    "probe": "run a challenge set",
    "corpus": "download, build, list or count corpora",
    "models": "list the bundled models",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if argv is None:  # the process is ours, and JAX's million objects need no collecting
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    words = list(sys.argv[1:] if argv is None else argv)
    arguments = _parser(words[0] if words else "").parse_args(words)
    handler = logging.StreamHandler()
    log = logging.getLogger("entcoref")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    # Unwinding on SIGTERM removes the scratch file of a half-written output.
    on_term = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", EntcorefWarning)
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
            status = arguments.run(arguments) or 0
            sys.stdout.flush()
    except BrokenPipeError:
        _drop_output()
        return 0
    except EntcorefError as error:
        _say(str(error))
        return 1
    except OSError as error:
        name = error.filename
        try:
            sys.stdout.flush()
        except OSError:
            name = name or "standard output"
            _drop_output()
        _say(f"{name}: {error.strerror}" if name else str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        log.removeHandler(handler)
        signal.signal(signal.SIGTERM, on_term)
    return status


def _drop_output() -> None:
    """Python flushes standard output again on exit, which would complain once more."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="entcoref", description="Coreference resolution.")
    parser.add_argument("--version", action="version", version=f"entcoref {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = import_module(f"entcoref.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _say(message: str) -> None:
    """Messages quote users' files, whose control characters must not reach the terminal."""
    shown = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in message)
    print(f"entcoref: {shown}", file=sys.stderr)
