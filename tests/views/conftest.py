"""The system's Chromium and Firefox, driven by Playwright with real input events."""

import json
import re
import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from entcoref import Document, Entity, Mention, Sentence, Word
from entcoref.document import Quotation

SCREENSHOT = Path(__file__).parents[2] / "scripts" / "screenshot.py"


class Browser:
    def __init__(self, name, page, downloads, folder):
        self.downloads = downloads
        self.name, self.page, self.path, self.complaints = name, page, folder / "page.html", []
        # Script errors, and anything that the page's policy had to block.
        page.on("pageerror", lambda error: self.complaints.append(error))
        page.on("console", lambda each: each.type == "error" and self.complaints.append(each.text))

    def open(self, write, *arguments, **options):
        """Load the page that `write(*arguments, stream, **options)` makes."""
        with self.path.open("w", encoding="utf-8") as stream:
            write(*arguments, stream, **options)
        self.visit(self.path.as_uri())

    def visit(self, address):
        self.page.goto("about:blank")
        self.page.goto(address)
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def travel(self, steps):
        """Back, or with a positive number Forward."""
        self.value(f"new Promise(done => {{ onpopstate = () => done(); history.go({steps}) }})")
        self.settle()

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.settle()

    def darken(self):
        if self.name == "firefox":
            pytest.skip("Firefox cannot be told to emulate a dark setting")
        self.page.emulate_media(color_scheme="dark")

    def value(self, script):
        return self.page.evaluate(script)

    def settle(self):
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def each(self, selector, script):
        """The script's value for each element `e` that matches and is displayed."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{found}.filter(e => e.checkVisibility()).map(e => {script})")

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def box(self, selector):
        return self.each(selector, "e.getClientRects()[0].toJSON()")[0]

    @staticmethod
    def overlap(one, other):
        sides = ("left", "right"), ("top", "bottom")
        return all(max(one[a], other[a]) + 1 < min(one[b], other[b]) for a, b in sides)

    def in_sight(self, selector):
        self.settle()
        box, frame = self.box(selector), self.box("#text")
        return frame["top"] - 1 <= box["top"] < frame["bottom"]

    def hover(self, selector, across=0.5):
        box = self.box(selector)
        self.page.mouse.move(box["x"] + across * box["width"], box["y"] + box["height"] / 2)

    def click(self, selector, across=0.5, shift=False):
        self.hover(selector, across)
        if shift:
            self.page.keyboard.down("Shift")
        self.page.mouse.down()
        self.page.mouse.up()
        if shift:
            self.page.keyboard.up("Shift")
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def download(self, selector):
        """What a click saves. With Firefox, Playwright has no event for a page's own file."""
        before = set(self.downloads.iterdir())
        self.click(selector)
        for _ in range(600):
            for path in set(self.downloads.iterdir()) - before:
                if path.suffix in ("", ".jsonl") and (content := path.read_bytes()):
                    return content
            self.page.wait_for_timeout(100)
        pytest.fail("nothing was saved")

    def saved_cast(self):
        """Its rows, by their ids."""
        return {row["id"]: row for row in map(json.loads, self.download("#save").splitlines())}

    def select(self, selector, index):
        self.page.select_option(selector, index=index)
        self.settle()


# Not for the whole session: while Playwright runs, no other test can start an event loop.
@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=pytest.mark.slow) for name in ("chromium", "firefox")],
)
def program(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        running = runpy.run_path(str(SCREENSHOT))["launch"](playwright, request.param, downloads)
        if running is None:
            pytest.skip(f"{request.param} is not on PATH")
        page = running.new_page()
        page.set_default_timeout(60_000)
        yield request.param, page, downloads
        running.close()


@pytest.fixture
def browser(program, tmp_path):
    """Each test's page has a path of its own, and so its own edits."""
    name, page, downloads = program
    browser = Browser(name, page, downloads, tmp_path)
    page.set_viewport_size({"width": 1200, "height": 720})
    if name == "chromium":
        page.emulate_media(color_scheme="light")
    yield browser
    assert browser.complaints == []


@pytest.fixture(scope="session")
def marked():
    """Makes a document from `[Ada|1] said «2>1|“Hello.”»`: entity 2 speaks, to entity 1."""

    def make(source, id="story"):
        text, chains, speeches = "", {}, []
        for part in re.split(r"(\[[^][]*\]|«[\d>]*\||»)", source):
            if part.startswith("["):
                words, number = part[1:-1].split("|")
                mention = Mention(len(text), len(text) + len(words), words)
                chains.setdefault(number, []).append(mention)
                text += words
            elif part.startswith("«"):
                speeches.append([len(text), *part[1:-1].partition(">")[::2]])
            elif part == "»":
                speeches[-1].append(len(text))
            else:
                text += part
        people = {n: Entity(int(n), tuple(mentions), "person") for n, mentions in chains.items()}
        quotations = (
            Quotation(start, end, text[start:end], people.get(speaker), people.get(addressee), 0.9)
            for start, speaker, addressee, end in speeches
        )
        return replace(Document(text, id).with_entities(people.values()), quotations=quotations)

    return make


@pytest.fixture
def annotated():
    """Makes a document from words, in which ∅ is an empty node, and chains of word indices."""

    def make(words, *chains, id="story", **fields):
        text, made = "", []
        for word in words.split(" "):
            text += " " if text and not text.endswith(" ") else ""
            empty = word == "∅"
            made.append(Word(word, len(text), len(text) + (0 if empty else len(word)), empty))
            text += "" if empty else word
        document = Document(text, id, tuple(made), (Sentence(0, len(made)),))
        return document.with_entities(
            Entity(number, tuple(document.mention(each, each[-1], **fields) for each in chain))
            for number, chain in enumerate(chains)
        )

    return make
