"""The Markdown pages: their links lead somewhere, and their commands are ones that entcoref has."""

import re
import shlex
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from markdown_it.token import Token

from entcoref.cli import _parser

ROOT = Path(__file__).parents[1]
PLACES = "*.md", "docs/**/*.md", "experiments/*/*.md", "entcoref/pretrained/*/*.md"
PAGES = sorted(page for place in PLACES for page in ROOT.glob(place))
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@cache
def tokens(page: Path) -> list[Token]:
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """GitHub's rule: lower case, no punctuation, and hyphens for spaces."""
    found = tokens(page)
    titles = (found[n + 1].content for n, each in enumerate(found) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def commands(block: str) -> Iterator[list[str]]:
    """The arguments of each `entcoref` in some lines of shell."""
    call = r"(?:^|[|;&(]|\$ |\bdo |\w=\S+ |^srun .*?)\s*(?:entcoref|scripts/run) (?=(.*))"
    for rest in re.findall(call, block.replace("\\\n", " "), re.MULTILINE):
        words = shlex.shlex(re.sub(r'^([^()]*)\)".*', r"\1", rest), None, True, True)
        words.whitespace_split = True
        yield list(takewhile(lambda word: word[:1] not in tuple("|;&<>"), words))


def test_commands_are_found_wherever_a_shell_runs_them() -> None:
    block = """cat a | entcoref stream > b  # entcoref nothing
A=. entcoref train c \\\n --data "$(entcoref corpus download)" --out d
import entcoref"""
    assert list(commands(block)) == [
        ["stream"],
        ["train", "c", "--data", "$(entcoref corpus download)", "--out", "d"],
        ["corpus", "download"],
    ]


@each_page
def test_relative_links_and_anchors_resolve(page: Path) -> None:
    inline = (child for token in tokens(page) for child in token.children or ())
    for link in filter(None, (each.attrGet("href") or each.attrGet("src") for each in inline)):
        address = urlsplit(str(link))
        if not address.scheme:
            target = page.parent / unquote(address.path) if address.path else page
            assert target.exists(), link
            assert not address.fragment or unquote(address.fragment) in anchors(target), link


@each_page
def test_commands_parse_and_need_no_private_folder(page: Path) -> None:
    for block in tokens(page):
        if block.type == "fence":
            assert "shared/" not in block.content
            for words in commands(block.content) if block.info in ("", "sh", "console") else ():
                assert _parser(words[0]).parse_args(words).run
