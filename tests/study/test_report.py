import csv
import json
import re
import shutil
import sys
from html import escape
from pathlib import Path
from xml.etree import ElementTree

import pytest

from entcoref.cli import main
from entcoref.study.results import write_results

ODD = "=<b>a_b</b> & \x1b50%"
MACHINE = {"device": "abacus", "cores": 2, "jobs": 4, "versions": {"jax": "1"}}


def scores(f1):
    metric = dict.fromkeys(("recall", "precision", "f1"), f1)
    return dict.fromkeys(("muc", "bcub", "ceafe", "lea", "mor"), metric) | {
        "conll": f1,
        "match": "head",
        "kind": {"pronoun": [10 * f1, 10]},
        "distance": {"0": [5, 10]},
        "chain": {"2": [10, 20]},
        "errors": {"split": 1, "joined": 2, "missed": 3, "extra": 4},
        "documents": [[[10 * f1, 10, 10 * f1, 10]] * 3] * 12,
    }


def row(system, seed, found, **more):
    training = {"seconds": 9, "resumed": False, "parameters": 10**6, "environment": MACHINE}
    return {
        "system": system,
        "architecture": system,
        "seed": seed,
        "status": "done",
        "training": training | {"peak_mb": 700, "device_peak_mb": None},
        "scoring": {},
        "scores": [each | {"corpus": "toy", "mentions": "gold"} for each in found],
    } | more


def example():
    point = {"words": 500, "seconds": 0.2, "mb": 3.0}
    lengths = {"text": "tale", "environment": MACHINE, "points": [point, point | {"words": 1000}]}
    cut = {"cut": True, "conll": 0.9, "words": 500}
    runs = [
        row("ours", 0, [scores(0.6), cut], lengths=lengths),
        row("ours", 1, [scores(0.7), cut]),
        row("ours", 2, [scores(0.8), cut]),
        row(ODD, 0, [scores(0.5)]),
        row("features", 0, [{"unavailable": "no parse"}], training=None),
        row("broken", 0, [], training=None, status="failed", error="out of memory"),
    ]
    view = {"source": "toy", "split": "dev", "style": None, "mentions": ["gold"]}
    view |= {"documents": 0, "first_words": 0, "main_entities": 0, "pieces": 0}
    view |= {"count": 12, "words": 12000}
    encoder = {"name": "random", "revision": None, "layers": 1, "trained_layers": 0, "window": 64}
    train = {"steps": 5, "rows": 1, "pieces": 1, "accumulate": 1, "learning_rate": 0.1}
    system = {"overrides": {}, "own_mentions": False, "detector": "head"}
    return {
        "shared": {"encoder": encoder, "train": train, "corpora": ["toy"]},
        "systems": {each["system"]: system for each in runs},
        "mentions_from": "ours",
        "corpora": {"toy": view},
        "length": {"corpus": "toy"},
        "runs": runs,
    }


def rebuild(out):
    return main(["compare", "--only", "report", "--out", str(out)])


@pytest.fixture
def results():
    return example()


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_results(example(), folder)
    assert rebuild(folder) == 0
    return folder


@pytest.fixture
def plain_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)


def test_the_table_has_means_spreads_and_paired_differences(out):
    ours, odd, features = csv.DictReader((out / "table.csv").read_text().splitlines())
    assert [ours[key] for key in ("seeds", "conll", "conll_sd")] == ["3", "70.00", "10.00"]
    # All documents are alike, so the interval is a point, and 12 of 12 on one side is 2 / 2^12.
    assert [odd[key] for key in ("difference", "low", "high")] == ["-20.00"] * 3
    assert (odd["conll_sd"], odd["p_value"], features["conll"]) == ("", "0.0005", "n/a")


def test_the_page_says_what_failed_what_cannot_run_and_that_times_were_crowded(out):
    page = (out / "report.html").read_text()
    for fact in (
        "<b>70.0</b></td><td class=note><small>± 10.0</small>",
        "<td>n/a</td>",
        "features reads the file&#x27;s parse",
        "broken, seed 0, ran out of memory.<details>",
        "Up to 4 runs shared the machine",
    ):
        assert fact in page
    assert re.search("<td>5.0<.*<td>10.0<.*<td>15.0<.*<td>20.0<", page)  # errors in 20 mentions
    assert not re.search(r'src=|href=(?!"#)|<script|url\((?!#)', page)


def test_a_name_stays_text_everywhere(out):
    assert "<b>a_b" not in (out / "report.html").read_text()
    assert r"=$<$b$>$a\_b$<$/b$>$ \&  50\%" in (out / "table.tex").read_text()
    assert ",'=<b>" in (out / "table.csv").read_text()
    plot = ElementTree.parse(out / "plots/differences-gold.svg")
    assert "=<b>a_b</b> &  50%" in plot.getroot().itertext()


@pytest.mark.usefixtures("plain_install")
def test_without_matplotlib_only_the_plots_are_missing(out, results, tmp_path, capsys):
    write_results(results, tmp_path)
    assert rebuild(tmp_path) == 0
    printed, logged = capsys.readouterr()
    assert "=<b>a_b</b> &  50%" in printed
    assert logged.count("warning") == logged.count("pip install 'entcoref[plots]'") == 1
    for name in "table.csv", "table.tex":
        assert (tmp_path / name).read_text() == (out / name).read_text()
    ours, full = ((each / "report.html").read_text() for each in (tmp_path, out))
    assert re.sub("<p>A figure is left out.*?</p>", "", ours) == re.sub(
        "(?s)<figure class=plot>.*?</figure>", "", full
    )
    assert not (tmp_path / "plots").exists()


def test_every_plot_is_also_a_file(out):
    plots = {path.stem: path.read_text() for path in (out / "plots").iterdir()}
    assert plots.keys() == {"differences-gold", "length", "breakdown-gold", "errors-gold"}
    assert (out / "report.html").read_text().count("<figure class=plot>") == len(plots)
    assert "not measured" not in plots["length"]


def test_the_floor_is_in_the_tables_and_does_not_flatten_the_plots(results, tmp_path):
    results["runs"].append(row("string-match", 0, [scores(0.1)]))
    results["systems"]["string-match"] = results["systems"]["ours"]
    write_results(results, tmp_path)
    rebuild(tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "leave out the floor, string-match" in page and "[−60.0, −60.0]" in page
    assert "string-match" not in (tmp_path / "plots/differences-gold.svg").read_text()


@pytest.mark.usefixtures("plain_install")
def test_a_difference_that_rounds_to_zero_keeps_its_sign(results, tmp_path):
    results["runs"][3] = row(ODD, 0, [scores(0.6998)])
    write_results(results, tmp_path)
    rebuild(tmp_path)
    assert "[−0.0, −0.0]" in (tmp_path / "report.html").read_text()


@pytest.mark.usefixtures("plain_install")
@pytest.mark.parametrize(
    ("f1s", "verdict"),
    [
        ([0.9] * 12, "significantly better"),
        ([0.5] * 12, "significantly worse"),
        ([0.5, 0.9] * 6, "not significant"),
        ([0.9] * 3, "too few documents to tell"),  # chance gives 3 of 3 one time in four
    ],
)
def test_words_beside_an_interval_say_whether_it_is_significant(results, tmp_path, f1s, verdict):
    def scored(f1s):
        return [scores(0.7) | {"documents": [scores(f1)["documents"][0] for f1 in f1s]}]

    results["runs"] = [row("ours", 0, scored([0.7] * len(f1s))), row(ODD, 0, scored(f1s))]
    results["systems"] = {name: results["systems"][name] for name in ("ours", ODD)}
    write_results(results, tmp_path)
    rebuild(tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert re.findall(r"\]</small> <span[^>]*>([^<]*)", page) == [verdict]


@pytest.mark.usefixtures("plain_install")
@pytest.mark.parametrize(
    ("error", "words"),
    [
        ("ended by signal 9", "was killed"),
        ("ended by signal 11", "crashed"),
        ("XlaRuntimeError: RESOURCE_EXHAUSTED: 8 bytes", "ran out of memory"),
        ("KeyError: <b>", "stopped with an error"),
    ],
)
def test_a_failure_is_told_in_words_and_its_message_folded_away(results, tmp_path, error, words):
    results["runs"][-1]["error"] = error
    results["runs"][0]["lengths"] = {"error": error}
    write_results(results, tmp_path)
    rebuild(tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert page.count(f"<pre>{escape(error)}</pre></details>") == page.count(escape(error)) == 2
    assert f"broken, seed 0, {words}" in page and f"The timing of ours {words}" in page


def test_memory_against_length_has_a_table(out):
    table = (out / "report.html").read_text().partition("Memory to link (MB), by the words")[2]
    cells = re.findall(r">([^<>\n]+)</t[dh]>", table.partition("</table>")[0])
    assert cells == ["System", "500", "1,000", "ours", "3.0", "3.0"]


@pytest.mark.slow
def test_the_stored_study_still_gives_the_figures_on_its_page(tmp_path):
    study = Path(__file__).parents[2] / "experiments/architectures"
    shutil.copy(study / "results.json", tmp_path)
    assert rebuild(tmp_path) == 0
    rows = csv.DictReader((tmp_path / "table.csv").read_text().splitlines())
    found = {(each["mentions"], each["corpus"], each["system"]): each["conll"] for each in rows}
    figure = float(found["shared", "en_gum", "mention-ranking"])
    assert f"| `mention-ranking` | {figure:.1f} ±" in (study / "README.md").read_text("utf-8")
    drawn, stored = (ElementTree.parse(each / "length.svg") for each in (tmp_path / "plots", study))
    assert list(drawn.getroot().itertext()) == list(stored.getroot().itertext())


def test_a_study_that_has_not_started_has_a_report(results, tmp_path):
    results["runs"] = [
        row(name, 0, [], training=None, status="unfinished") for name in results["systems"]
    ]
    write_results(results, tmp_path)
    assert rebuild(tmp_path) == 0
    assert "ours, seed 0, has not run to its end" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"runs": [', "is damaged"),
        ("[]", "was not written by entcoref compare"),
        (json.dumps({"format_version": 2}), "has format version 2"),
    ],
)
def test_other_results_are_refused(tmp_path, capsys, text, message):
    (tmp_path / "results.json").write_text(text)
    assert rebuild(tmp_path) == 1
    assert message in capsys.readouterr().err
