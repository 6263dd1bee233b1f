"""entcoref and fastcoref in turn, on the same texts and cores. Run it on an idle Linux machine.

    python scripts/benchmark.py --data data --plot docs/speed.svg

fastcoref needs an older `transformers`, so the first run gives it an environment of its own, in
.venv-fastcoref. It takes 21 GB of memory on the text of 20,000 words. This script needs
the extra `plots`.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from data_folder import documents, file, skipping

from entcoref.study.plots import Panel, Point
from entcoref.study.svg import figure

SCRIPTS = Path(__file__).resolve().parent
ENVIRONMENT = SCRIPTS.parent / ".venv-fastcoref"
THEIRS = [ENVIRONMENT / "bin" / "python", SCRIPTS / "benchmark_fastcoref.py"]
OURS = [sys.executable, SCRIPTS / "benchmark_entcoref.py"]
QUICK = ["en", "en-fast"]
PARTS = ("speed", "start", "novel", "accuracy")


def call(*command: object) -> dict[str, Any]:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(
            f"{command[1]} failed with status {done.returncode}:\n{done.stderr[-2000:]}"
        )
    return json.loads(done.stdout.splitlines()[-1])


def saved(texts: list[str], scratch: Path) -> Path:
    (scratch / "texts.json").write_text(json.dumps(texts))
    return scratch / "texts.json"


def stretch(text: str, first: int, count: int) -> str:
    """`count` words of the text, as it has them. A word is whatever white space separates."""
    words = list(re.finditer(r"\S+", text))[first : first + count]
    return text[words[0].start() : words[-1].end()]


def prepare_fastcoref() -> Path:
    if not ENVIRONMENT.exists():
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
        needs = ["torch==2.13.0", "fastcoref==2.1.6", "transformers<5"]
        subprocess.run([THEIRS[0], "-m", "pip", "install", "--quiet", *needs], check=True)
    note = ENVIRONMENT / "model" / "weights.txt"
    if not note.exists():
        note.write_text(call(*THEIRS, "prepare", note.parent)["weights"])
    print(f"fastcoref runs on {note.read_text()}")
    return note.parent


def speed(models: list[str], data: Path, scratch: Path) -> None:
    book = file(data, "books/pride_and_prejudice.txt").read_text(encoding="utf-8-sig")
    theirs = prepare_fastcoref()
    paragraphs = [" ".join(each.split()) for each in book.split("\n\n")]
    workloads = {
        "150 short documents": [each for each in paragraphs if 20 <= len(each.split()) <= 150][
            :150
        ],
        "5,000 words": [stretch(book, 0, 5000)],
        "20,000 words": [stretch(book, 0, 20000)],
    }
    products, rivals, results = [], {}, {}
    for name, texts in workloads.items():
        path, sizes = saved(texts, scratch), [500, 2000, 10000] if texts[1:] else [100000]
        rivals[name] = call(*THEIRS, theirs, path, *sizes)
        products.append(call(*OURS, "product"))  # several times, or a slow minute would flatter us
        results[name] = {model: call(*OURS, "resolve", model, path) for model in models}
    rates = {kind: max(each[kind] for each in products) for kind in products[0]}
    print("JAX's product, GFLOP/s:", ", ".join(f"{k} {v / 1e9:.0f}" for k, v in rates.items()))
    of_ours = "Encoder, GFLOP/s", "Not the encoder"
    header("Texts", "System", "Words/s", "× fastcoref", "Peak GB", *of_ours)
    sentences = {}
    for name, texts in workloads.items():
        words, rival = sum(len(text.split()) for text in texts), rivals[name]
        system = f"fastcoref, batches of {rival['batch']}" if texts[1:] else "fastcoref"
        rate = f"{words / rival['seconds']:.0f}"
        row(name, system, rate, "1", f"{rival['peak'] / 1e9:.2f}", *"  ")
        for model, ours in results[name].items():
            sentences[model] = ours["sentence"]
            shares = f"{ours['encoder_rate'] / 1e9:.0f}", f"{ours['rest']:.0%}"
            figures = f"{words / ours['seconds']:.0f}", f"{rival['seconds'] / ours['seconds']:.1f}"
            system = f"{model}, {ours['precision']}"
            row(name, system, *figures, f"{ours['peak'] / 1e9:.2f}", *shares)
    print()
    for model, seconds in sentences.items():
        print(f"{model}: a warm call on one sentence takes {1000 * seconds:.0f} ms")


def start(models: list[str], data: Path, scratch: Path) -> None:
    short = scratch / "short.txt"
    short.write_text("Ada Lovelace showed her notes to Babbage. She was proud of them.")
    ours = [sys.executable, "-m", "entcoref"]
    commands = {"entcoref --help": [*ours, "--help"]}
    commands |= {f"{m}, a short text": [*ours, "resolve", short, "--model", m] for m in models}
    commands["fastcoref, a short text"] = [*THEIRS, prepare_fastcoref(), saved([], scratch)]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    for name, command in commands.items():
        seconds = []
        for _ in range(3):  # the first run may fill the caches of Python and of JAX
            began = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True, env=environment)
            seconds.append(time.perf_counter() - began)
        print(f"{name}, from a new process: {min(seconds):.2f} s", flush=True)


def novel(models: list[str], data: Path, scratch: Path) -> None:
    book = file(data, "books/david_copperfield.txt").read_text(encoding="utf-8-sig")
    words = len(book.split())
    header("David Copperfield, streamed", "Words", "Seconds", "Words/s", "Peak GB")
    for model in models:
        results = []
        for count in words // 10, words:
            results.append(call(*OURS, "stream", model, saved([stretch(book, 0, count)], scratch)))
            seconds, peak = results[-1]["seconds"], results[-1]["peak"]
            row(
                model, f"{count:,}", f"{seconds:.1f}", f"{count / seconds:.0f}", f"{peak / 1e9:.2f}"
            )
        slower, larger = (results[1][key] / results[0][key] for key in ("seconds", "peak"))
        row(f"{model}, whole ÷ first tenth", "10", f"{slower:.1f}", "", f"{larger:.2f}")


def accuracy(models: list[str], data: Path, precisions: list[str]) -> Panel:
    documents(data, "en_gum")  # so that its absence is told here, and not by a child process
    header("GUM dev, from its words", "Precision", "CoNLL F1", "Words/s")
    series = {}
    for model in models:
        for precision in precisions:
            found = call(*OURS, "accuracy", model, data, precision)
            row(model, precision, f"{found['conll']:.1f}", f"{found['rate']:.0f}")
            series[f"{model}, {precision}"] = [Point(found["rate"], *[found["conll"]] * 3)]
    return Panel("CoNLL F1 on GUM dev", "words a second", series)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, help="a folder as in docs/data.md")
    parser.add_argument("--model", nargs="+", help="en and en-fast; for accuracy, en-large too")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--precision", nargs="+", default=["f32", "int8"], help="for accuracy")
    parser.add_argument("--plot", type=Path, help="an SVG file, for accuracy against speed")
    arguments = parser.parse_args()
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(
        f"{processor[1] if processor else os.uname().machine}, {len(os.sched_getaffinity(0))} cores"
    )
    with tempfile.TemporaryDirectory() as scratch:
        for part in speed, start, novel:
            if part.__name__ in arguments.only:
                with skipping(part.__name__):
                    part(arguments.model or QUICK, arguments.data, Path(scratch))
    if "accuracy" in arguments.only:
        with skipping("accuracy"):
            models = arguments.model or ["en-large", *QUICK]
            panel = accuracy(models, arguments.data, arguments.precision)
            if arguments.plot:
                plot = figure([panel], list(panel.series), "Accuracy against speed", columns=1)
                arguments.plot.write_text(plot, encoding="utf-8")


if __name__ == "__main__":
    main()
