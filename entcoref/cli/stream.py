"""`entcoref stream`."""

import argparse
import json
import logging
import math
import os
import select
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from entcoref import formats
from entcoref.cli.model_options import add_cast_option, add_model_options, load_cast, load_resolver
from entcoref.cli.options import standard_output
from entcoref.cli.turns import Lines, TurnReader
from entcoref.errors import FormatError, StreamError, warn
from entcoref.runtime.locks import exclusive
from entcoref.runtime.progress import progress_bar

if TYPE_CHECKING:
    from entcoref.streaming.events import Event

CHUNK = 2048  # bytes: about a window, so that events and signals wait for no more than that
SAVE_SECONDS = 2

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", nargs="?", default="-", metavar="INPUT", help="a text file, or -")
    add_model_options(parser)
    add_cast_option(parser)
    parser.add_argument(
        "--input-format",
        choices=("text", "json"),
        help='json is a turn a line: {"speaker": ..., "text": ...}, or with role and content',
    )
    parser.add_argument("--encoding", default="utf-8", help="of the input (default: utf-8)")
    parser.add_argument(
        "--state", type=Path, metavar="PATH", help="resume from here, and keep saving here"
    )
    parser.add_argument(
        "--from-byte",
        type=int,
        metavar="N",
        help="with --state: the file was edited, and its new text starts after N bytes",
    )
    parser.add_argument(
        "--flush", action="store_true", help="with --state: decide on all input before saving"
    )
    parser.add_argument(
        "--flush-lines", action="store_true", help="decide at the end of each line, as in a chat"
    )


def run(arguments: argparse.Namespace) -> None:
    from entcoref.streaming.bookmark import Reader
    from entcoref.streaming.decoding import text_codec

    state, codec = arguments.state, text_codec(arguments.encoding)
    path = None if arguments.input == "-" else arguments.input
    codec, cast = "utf-8-sig" if codec == "utf-8" else codec, load_cast(arguments)
    name = path or "<stdin>"
    lines = Lines(name, codec) if arguments.input_format == "json" else None
    with ExitStack() as stack:
        source = stack.enter_context(open(path or sys.stdin.fileno(), "rb", 0, closefd=bool(path)))
        if path and not arguments.input_format:
            _require_prose(path)
        size, start = os.fstat(source.fileno()).st_size, arguments.from_byte
        if start is not None and not (Reader.can_follow(source) and 0 <= start <= size):
            raise StreamError(f"{name}: --from-byte {start} is not a place in a file")
        if state:
            stack.enter_context(_holding(state))
        resume = state if state and state.exists() else None
        stream = load_resolver(arguments).stream(resume=resume, style=arguments.style, cast=cast)
        reader = Reader(source, path) if Reader.can_follow(source) else None
        if reader and start is not None:
            reader.skip(start)
            stream.bookmark = reader.bookmark()
        elif reader and stream.bookmark:
            reader.resume(stream.bookmark, state)
        signals = stack.enter_context(_noting_signals())
        advance: Callable[[int], object] = int
        if reader and not sys.stdout.isatty():
            advance = stack.enter_context(progress_bar("Bytes", size, reader.read))
        feed: Callable[[bytes], list[Event]]
        feed = partial(stream.feed_bytes, encoding=codec, flush_lines=arguments.flush_lines)
        chunks = _chunks(source.fileno(), signals)
        if lines:
            feed = TurnReader(stream, name, codec, reader.lines if reader else 0).feed
            chunks = _lines(chunks, lines, signals)
        try:
            saved, saved_at = stream.fed, -math.inf
            for chunk in chunks:
                if chunk:
                    _emit(feed(chunk))
                    advance(len(chunk))
                if chunk and reader:
                    reader.advance(chunk)
                    stream.bookmark = reader.bookmark()
                if state and stream.fed > saved and time.monotonic() >= saved_at + SAVE_SECONDS:
                    stream.save(state)
                    saved, saved_at = stream.fed, time.monotonic()
            if not state:
                _emit(stream.flush() if signals else stream.close())
            elif arguments.flush and not signals:
                _emit(stream.flush())
        except OSError:
            # The signal has ended the reader of our events too. A file is read again from the last
            # save, so that they are not lost; what came through a pipe is only here.
            if state and signals and not reader:
                stream.save(state)
            raise
        except FormatError as error:
            if state:  # events have gone out, so the state must not fall behind them
                stream.save(state)
            kept = f". {state} holds the first {stream.fed} characters" if state else ""
            place = "" if lines else f"{name}: "  # the error of a turn has its file and line
            raise FormatError(f"{place}{error}{kept}") from None
        if state:
            stream.save(state)
            log.info("Saved %s after %d characters in all.", state, stream.fed)
            if not (arguments.flush or arguments.flush_lines or lines or signals):
                log.info("The last sentences wait for more text; --flush gives their events now.")
        elif signals:
            raise SystemExit(128 + signals[0])


def _require_prose(path: str) -> None:
    format = formats.format_of(path, general=True)
    if advice := formats.conversion_advice(path):
        raise FormatError(f"{path}: {advice}")
    if format in (*formats.CONVERTED, "mail"):
        raise FormatError(
            f"{path}: a stream reads plain text, and this is {format}; use entcoref resolve, or "
            "pipe in what entcoref convert --format resolved makes of it"
        )
    if format == "markdown":
        warn(f"{path}: a stream reads markup and code as prose; entcoref resolve does not")
    elif format not in (None, "text"):
        raise FormatError(
            f"{path}: a stream reads plain text, and this is {format}; use entcoref resolve, or "
            "--input-format json for a turn a line, or --input-format text if it is plain text"
        )


def _holding(state: Path) -> AbstractContextManager[None]:
    target = state.resolve()
    try:
        TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise FormatError(f"{state}: cannot write in its folder: {error.strerror}") from None
    return exclusive(target.with_name(f".{target.name}.lock"), str(state), StreamError)


@contextmanager
def _noting_signals() -> Iterator[list[int]]:
    """A signal is only noted, so that it never lands in the middle of a window."""
    noted: list[int] = []
    stops = [signal.SIGINT, signal.SIGTERM]
    if os.name != "nt" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        stops.append(signal.SIGHUP)
    before = [signal.signal(each, lambda number, _: noted.append(number)) for each in stops]
    try:
        yield noted
    finally:
        for each, handler in zip(stops, before, strict=True):
            signal.signal(each, handler)


def _chunks(descriptor: int, signals: list[int]) -> Iterator[bytes]:
    """While the input is silent, an empty chunk comes now and then."""
    while not signals:
        # Windows cannot wait on a pipe; there a signal takes effect after the next input.
        if os.name == "nt" or select.select([descriptor], [], [], 0.1)[0]:
            chunk = os.read(descriptor, CHUNK)
            if not chunk:
                return
            yield chunk
        else:
            yield b""


def _lines(chunks: Iterable[bytes], lines: Lines, signals: list[int]) -> Iterator[bytes]:
    for chunk in chunks:
        yield from lines.feed(chunk) or [b""]
    yield from () if signals else lines.close()


def _emit(events: Iterable["Event"]) -> None:
    with standard_output() as out:
        out.writelines(json.dumps({"event": each.event, **asdict(each)}) + "\n" for each in events)
