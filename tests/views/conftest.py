"""One headless Chromium for all tests, driven over its DevTools pipe with real input events."""

import json
import runpy
import subprocess
from pathlib import Path

import pytest

from entcoref import Document, Entity, Sentence, Word

SCREENSHOT = Path(__file__).parents[2] / "scripts" / "screenshot.py"
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowUp": 38, "ArrowDown": 40}


class Browser:
    def __init__(self, command, folder):
        # Chromium takes commands on descriptor 3 and answers on 4.
        piped = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *command]
        self.process = subprocess.Popen(
            [*piped, "--remote-debugging-pipe"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.folder, self.unread, self.events, self.session, self.pages = folder, b"", [], {}, 0
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.resize(1200, 720)

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            assert more, "Chromium has stopped"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (message := self.receive()):
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)

    def open(self, write, *arguments, **options):
        """Load the page that `write(*arguments, stream, **options)` makes."""
        self.pages += 1
        path = self.folder / f"{self.pages}.html"
        with path.open("w", encoding="utf-8") as stream:
            write(*arguments, stream, **options)
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not any(event["method"] == "Page.loadEventFired" for event in self.events):
            self.events.append(self.receive())
        self.settle()

    def value(self, script):
        answer = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self):
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def texts(self, selector):
        """The text of each element that matches and is displayed."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{found}.filter(e => e.checkVisibility()).map(e => e.textContent)")

    def hover(self, selector, across=0.5):
        found = f"document.querySelector({json.dumps(selector)})"
        box = self.value(f"{found}.getClientRects()[0].toJSON()")
        point = {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **point)
        return point

    def click(self, selector, across=0.5):
        point = self.hover(selector, across)
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **point)
        self.settle()

    def press(self, *keys):
        for key in keys:
            typed = key if len(key) == 1 else "\r" * (key == "Enter")
            event = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            self.call("Input.dispatchKeyEvent", type="keyDown", text=typed, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)
        self.settle()

    def complaints(self):
        """Script errors, and anything that the page's policy had to block."""
        kinds = ("Runtime.exceptionThrown", "Log.entryAdded")
        return [event for event in self.events if event["method"] in kinds]

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.communicate(timeout=30)


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    command = runpy.run_path(str(SCREENSHOT))["chromium_command"](folder / "profile")
    if command is None:
        pytest.skip("Chromium is not on PATH")
    running = Browser(command, folder)
    yield running
    running.close()


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.complaints() == []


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
