"""`entcoref stream`."""

import argparse
import codecs
import json
import logging
import os
import select
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from entcoref.cli.model_options import add_model_options, load_resolver
from entcoref.errors import FormatError
from entcoref.progress import progress_bar

if TYPE_CHECKING:
    from entcoref.inference.stream import Event

CHUNK = 2048  # bytes: about a window, so that events and signals wait for no more than that

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", nargs="?", default="-", metavar="INPUT", help="a text file, or -")
    add_model_options(parser)
    parser.add_argument("--encoding", default="utf-8", help="of the input (default: utf-8)")
    parser.add_argument(
        "--state", type=Path, metavar="PATH", help="resume from here, and save here at the end"
    )
    parser.add_argument(
        "--flush", action="store_true", help="with --state: decide on all input before saving"
    )
    parser.add_argument(
        "--flush-lines", action="store_true", help="decide at the end of each line, as in a chat"
    )


def run(arguments: argparse.Namespace) -> None:
    state, encoding = arguments.state, _codec(arguments.encoding)
    if state:
        try:
            TemporaryFile(dir=state.resolve().parent).close()
        except OSError as error:
            raise FormatError(f"{state}: cannot write in its folder: {error.strerror}") from None
    with ExitStack() as stack:
        named = arguments.input != "-"
        source = stack.enter_context(open(arguments.input, "rb")) if named else sys.stdin.buffer
        resume = state if state and state.exists() else None
        stream = load_resolver(arguments).stream(resume=resume, style=arguments.style)
        signals = stack.enter_context(_noting_signals())
        size = os.fstat(source.fileno()).st_size
        shown = size and not sys.stdout.isatty()
        advance = stack.enter_context(progress_bar("Bytes", size)) if shown else int
        try:
            for chunk in _chunks(source.fileno(), signals):
                for part in chunk.splitlines(keepends=True) if arguments.flush_lines else [chunk]:
                    _emit(stream.feed_bytes(part, encoding))
                    if arguments.flush_lines and part.endswith((b"\n", b"\r")):
                        _emit(stream.flush())
                advance(len(chunk))
            if not state:
                _emit(stream.flush() if signals else stream.close())
            elif arguments.flush and not signals:
                _emit(stream.flush())
        except BrokenPipeError:
            if state and signals:  # Ctrl-C reaches the reader of our events too
                stream.save(state)
            raise
        except FormatError as error:
            if state:  # events have gone out, so the state must not fall behind them
                stream.save(state)
            kept = f". {state} holds the first {stream.fed} characters" if state else ""
            raise FormatError(f"{arguments.input if named else '<stdin>'}: {error}{kept}") from None
        if state:
            stream.save(state)
            log.info("Saved %s after %d characters in all.", state, stream.fed)
        elif signals:
            raise SystemExit(128 + signals[0])


def _codec(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
        b"".decode(name), "".encode(name)
    except LookupError:
        raise FormatError(f"unknown encoding {encoding!r}") from None
    return "utf-8-sig" if name == "utf-8" else name


@contextmanager
def _noting_signals() -> Iterator[list[int]]:
    """A signal is only noted, so that it never lands in the middle of a window."""
    noted: list[int] = []
    stops = signal.SIGINT, signal.SIGTERM
    before = [signal.signal(each, lambda number, _: noted.append(number)) for each in stops]
    try:
        yield noted
    finally:
        for each, handler in zip(stops, before, strict=True):
            signal.signal(each, handler)


def _chunks(descriptor: int, signals: list[int]) -> Iterator[bytes]:
    while not signals:
        # Windows cannot wait on a pipe; there a signal takes effect after the next input.
        if os.name == "nt" or select.select([descriptor], [], [], 0.1)[0]:
            chunk = os.read(descriptor, CHUNK)
            if not chunk:
                return
            yield chunk


def _emit(events: Iterable["Event"]) -> None:
    sys.stdout.writelines(
        json.dumps({"event": each.event, **asdict(each)}) + "\n" for each in events
    )
    sys.stdout.flush()
