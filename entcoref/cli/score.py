"""`entcoref score`: score a response against a key."""

import argparse
import gc
import json
import warnings
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from entcoref import formats
from entcoref.cli.inputs import Inputs, encoding_of
from entcoref.cli.options import STANDARD_OUTPUT, add_input_options
from entcoref.cli.overwriting import protect
from entcoref.document import Document
from entcoref.errors import EntcorefWarning, FormatError, ScoreError
from entcoref.evaluation import score_tables
from entcoref.evaluation.folders import ANNOTATED, pair_files
from entcoref.evaluation.matching import MATCHES, ZERO_MATCHES
from entcoref.evaluation.scorer import Scores, has_mentions, macro_average, score
from entcoref.formats.source import spelled_out
from entcoref.runtime.files import naming, replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("key", metavar="KEY", type=Path, help="the gold annotation: a file, or a folder of corpora")
    add("response", metavar="RESPONSE", type=Path, help="a system's output, likewise, or -")
    add("--match", choices=MATCHES, help="of mentions (default: head; exact without heads)")
    add("--singletons", action="store_true", help="keep the entities of one mention")
    add("--zero-match", choices=ZERO_MATCHES, default="dependent", help="(default: dependent)")
    add("--json", action="store_true", help="print fractions as JSON")
    add("--per-document", action="store_true", help="also give each document's scores")
    add("--against", metavar="OTHER", type=Path, help="test the difference from another response")
    add("--samples", metavar="N", type=int, default=10_000, help="of that test (default: 10000)")
    add("--seed", metavar="N", type=int, default=0, help="of that test (default: 0)")
    add("--html", metavar="FILE", type=Path, help="write a page that marks the response's errors")
    add_input_options(parser)


def run(arguments: argparse.Namespace) -> None:
    # Documents have no cycles, and searching their many small objects for some is slow.
    collecting = gc.isenabled()
    gc.disable()
    try:
        report = _whole_report(arguments)
    finally:
        if collecting:
            gc.enable()
    with naming(STANDARD_OUTPUT):
        print(json.dumps(report) if arguments.json else "\n".join(_lines(report)))


def _whole_report(arguments: argparse.Namespace) -> dict[str, Any]:
    folders = arguments.key.is_dir()
    if arguments.html and folders:
        raise ScoreError("--html shows one corpus; give KEY and RESPONSE as files")
    if arguments.html:
        protect(arguments.html.absolute(), arguments.key, arguments.response, arguments.against)
    corpora = _score_all(arguments, arguments.response, arguments.html)
    reports = {name: _report(scores, arguments) for name, scores in corpora.items()}
    if folders:
        report = macro_average(corpora.values()) | {"corpora": reports}
    else:
        (report,) = reports.values()
    report |= {"singletons": arguments.singletons, "zero_match": arguments.zero_match}
    if arguments.against:
        report["against"] = _test(corpora, arguments)
    return report


def _score_all(
    arguments: argparse.Namespace, responses: Path, page: Path | None = None
) -> dict[str, Scores]:
    arguments.key.stat()  # a missing path is neither a file nor a folder, and should say so
    if str(responses) != "-":
        responses.stat()
    if arguments.key.is_dir() != responses.is_dir():
        raise ScoreError(f"{arguments.key} and {responses} must be two files or two folders")
    files = {"": (arguments.key, responses)}
    if responses.is_dir():
        files = pair_files(arguments.key, responses)
    return {spelled_out(name): _score_files(arguments, *pair, page) for name, pair in files.items()}


def _score_files(
    arguments: argparse.Namespace, key: Path, response: Path, page: Path | None
) -> Scores:
    key_format = arguments.input_format or formats.format_of(key, general=True)
    if key_format not in ANNOTATED:
        raise FormatError(
            f"{key}: a key must be in a format with annotation; "
            f"name it with --input-format ({', '.join(ANNOTATED)})"
        )
    own_format = arguments.input_format or formats.format_of(response, general=True)
    keys = list(_inputs(key, key_format, arguments, beside=own_format))
    if keys and not has_mentions(keys):
        raise ScoreError(
            f"{key}: the key has no chains, nor any mention, so there is nothing to score against; "
            "give the gold annotation first, and the response second"
        )
    if key_format == "e2e" and response.suffix.lower() == ".json" and _is_e2e(response, arguments):
        own_format = key_format
    own_format = own_format if own_format in ANNOTATED else key_format
    responses = list(_inputs(response, own_format, arguments, beside=key_format))
    settings = {"singletons": arguments.singletons, "zero_match": arguments.zero_match}
    try:
        scores = score(keys, responses, match=arguments.match, **settings)
    except ScoreError as error:
        raise ScoreError(f"{response} against {key}: {error}") from None
    if page:
        _write_page(page, keys, responses, match=scores.match, **settings)
    return scores


def _inputs(
    path: Path, format: str | None, arguments: argparse.Namespace, beside: str | None = None
) -> Inputs:
    """`beside` is the other file's format."""
    given = vars(arguments) | {"input_format": format}
    given["encoding"] = encoding_of(format, [beside or format], arguments.encoding)
    return Inputs([str(path)], argparse.Namespace(**given))


def _is_e2e(path: Path, arguments: argparse.Namespace) -> bool:
    """The systems that write this format often call the file `.json`."""
    try:
        return any(_inputs(path, "e2e", arguments).preview())
    except FormatError:
        return False


def _write_page(
    page: Path, keys: list[Document], responses: list[Document], **settings: Any
) -> None:
    from entcoref.views.page import write_comparison

    with (
        replacing(page) as scratch,
        scratch.open("w", encoding="utf-8", newline="") as stream,
        warnings.catch_warnings(action="ignore", category=EntcorefWarning),  # scoring gave them
    ):
        write_comparison(keys, responses, stream, **settings)


def _report(scores: Scores, arguments: argparse.Namespace) -> dict[str, Any]:
    report = scores.to_dict() | {"match": scores.match}
    if arguments.per_document:
        report["documents"] = [{"id": each.id} | each.to_dict() for each in scores.documents]
    return report


def _test(corpora: dict[str, Scores], arguments: argparse.Namespace) -> dict[str, Any]:
    from entcoref.evaluation.significance import document_counts, paired_bootstrap

    ours, theirs = corpora.values(), _score_all(arguments, arguments.against).values()
    if [each.match for each in ours] != [each.match for each in theirs]:
        raise ScoreError("only one of the responses marks heads; compare them with --match exact")
    counts = document_counts(*ours), document_counts(*theirs)
    difference = paired_bootstrap(*counts, samples=arguments.samples, seed=arguments.seed)
    return {"conll": macro_average(theirs)["conll"]} | asdict(difference)


def _lines(report: dict[str, Any]) -> Iterator[str]:
    corpora = report.get("corpora", {"": report})
    for name, corpus in corpora.items():
        if "documents" in corpus:
            rows = ((f"{name}: " * bool(name) + each["id"], each) for each in corpus["documents"])
            yield from (*score_tables.f1_table("Document", rows), "")
    matches = dict.fromkeys(corpus["match"] for corpus in corpora.values())
    if "corpora" in report:
        rows = ((f"{name} ({each['match']} match)", each) for name, each in corpora.items())
        yield from (*score_tables.f1_table("Corpus", rows), "", "Macro average over the corpora")
    singletons = "with" if report["singletons"] else "without"
    settings = f"{' or '.join(matches)} match, {singletons} singletons"
    yield f"{settings.capitalize()}, {report['zero_match']} zero match"
    yield from score_tables.metric_table(report)
    if "against" in report:
        yield from ("", *score_tables.difference_lines(report["against"]))
