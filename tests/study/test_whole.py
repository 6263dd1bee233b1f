"""One real comparison, in real processes."""

import json
import subprocess
import sys

import pytest

from entcoref.cli import main

OUTSIDE = """
import jax.numpy as jnp
from entcoref.architectures.base import Architecture

class Alike(Architecture):
    def loss(self, mentions, gold):
        return jnp.zeros(())

    def cluster(self, mentions, found, document, decoding):
        assert not document.chains, "the answer must not be shown"
        texts = [each.text for each in found]
        labels = [0 if decoding.link_threshold else texts.index(each) for each in texts]
        return labels, [1.0] * len(texts)
"""
STUDY = """
systems = ["outside:Alike", "joiner", "features", "wrong"]
lengths = [8]
jobs = 2
[compare.system]
joiner = { model.architecture = "outside:Alike", decoding.link_threshold = 0.5 }
wrong = { model.architecture = "string-match", model.options.colour = 1 }
"""


@pytest.mark.slow
def test_a_comparison_runs_from_config_to_report(tmp_path, lay_out, monkeypatch, capsys):
    (tmp_path / "outside.py").write_text(OUTSIDE)
    monkeypatch.syspath_prepend(tmp_path)
    config, data = lay_out(tmp_path, STUDY)
    out = tmp_path / "out"
    command = ["compare", str(config), "--data", data, "--out", str(out)]

    assert main(command) == 1
    assert "wrong, seed 0: unknown key 'model.options.colour'" in capsys.readouterr().err
    alike, joiner, features, _ = runs = json.loads((out / "results.json").read_text())["runs"]
    assert [row["status"] for row in runs] == ["done", "done", "done", "failed"]
    assert [each["mentions"] for each in alike["scores"]] == ["gold", "shared", "gold"]
    assert alike["scores"][0]["conll"] == 1
    # Each of two documents has one link too many, and half of each entity is wrong.
    assert joiner["scores"][0]["muc"]["precision"] == 14 / 16
    assert joiner["scores"][0]["bcub"]["precision"] == 0.5
    assert joiner["training"] == alike["training"]
    assert all("parse" in each["unavailable"] for each in features["scores"])
    assert [each["words"] for each in alike["lengths"]["points"]] == [8, 24]
    assert "<td>n/a</td>" in (out / "report.html").read_text()

    monkeypatch.setattr(subprocess, "Popen", None)
    fewer = "compare.systems=['outside:Alike', 'joiner', 'features']"
    assert main([*command, "--set", fewer]) == 0
    assert json.loads((out / "results.json").read_text())["runs"] == runs[:3]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "give a CONFIG"),
        (["a.toml"], "give --data"),
        (["a.toml", "--jobs", "0"], "--jobs must be 1 or more"),
        (["--only", "report", "--set", "seed=1"], "--set does nothing"),
        (["--only", "report"], "results.json: No such file"),
    ],
)
def test_a_wrong_command_line_is_explained(tmp_path, capsys, words, message):
    assert main(["compare", "--out", str(tmp_path), *words]) == 1
    assert message in capsys.readouterr().err


def test_the_report_needs_no_jax():
    code = "import sys, entcoref.study.report; sys.exit('jax' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
