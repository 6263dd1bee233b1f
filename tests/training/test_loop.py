import json
import logging
import re
import shutil
import signal

import numpy as np
import pytest

import entcoref
from entcoref.errors import ConfigError, TrainingError
from entcoref.inference.resolver import Resolver
from entcoref.model.network import named_arrays
from entcoref.runtime.locks import FOLDER_LOCK, exclusive
from entcoref.training import distillation, loop
from entcoref.training.config import DataConfig, read_config, run_config
from entcoref.training.distillation import annotated
from entcoref.training.sources import open_sources


@pytest.fixture
def stopped(trained, tmp_path):
    """The tests' shared run, as if it had been killed just after its checkpoint of step 180."""
    return shutil.copytree(trained[2][180], tmp_path / "run")


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


@pytest.mark.slow
def test_a_run_killed_in_the_middle_of_a_line_resumes_to_the_same_weights(
    new_run, stopped, model_folder
):
    with (stopped / "metrics.jsonl").open("a") as journal:
        journal.write('{"step": 181, "loss": 1}\n{"step": 1')
    new_run(stopped).train()
    assert weights(stopped) == weights(model_folder)
    lines = (stopped / "metrics.jsonl").read_text().splitlines()
    assert [json.loads(line)["step"] for line in lines] == list(range(1, 201))


def test_a_run_killed_after_its_last_checkpoint_still_writes_its_model(
    new_run, trained, model_folder, tmp_path
):
    folder = shutil.copytree(trained[2][200], tmp_path / "run")
    assert weights(folder) != weights(model_folder)
    new_run(folder).train()
    assert weights(folder) == weights(model_folder)


def journal(folder):
    return list(map(json.loads, (folder / "metrics.jsonl").read_text().splitlines()))


def test_sigterm_saves_that_step_and_the_run_resumes_to_the_same_weights(
    new_run, stopped, model_folder, monkeypatch
):
    step, handler = loop.train_step, signal.getsignal(signal.SIGTERM)

    def signalled(progress, *rest, **settings):
        if progress.step == 186:
            signal.raise_signal(signal.SIGTERM)
        return step(progress, *rest, **settings)

    monkeypatch.setattr(loop, "train_step", signalled)
    with pytest.raises(SystemExit, match="143"):
        new_run(stopped, "train.log_every=50").train()
    assert signal.getsignal(signal.SIGTERM) == handler
    new_run(stopped, "train.log_every=50").train()
    assert weights(stopped) == weights(model_folder)
    assert [row["step"] for row in journal(stopped)[179:]] == [180, 187, 200]


@pytest.mark.parametrize("step", [190, 200])
def test_a_run_stopped_while_it_scores_has_saved_and_scores_when_resumed(
    new_run, stopped, model_folder, monkeypatch, step
):
    every = f"train.eval_every={step}"
    monkeypatch.setattr(loop, "_conll", lambda *_: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(SystemExit, match="143"):
        new_run(stopped, every).train()
    resumed = new_run(stopped, every)
    assert resumed._progress.step == step
    monkeypatch.setattr(loop, "_conll", lambda *_: 0.25)
    resumed.train()
    rows = journal(stopped)
    assert [row["loss"] for row in rows] == [row["loss"] for row in journal(model_folder)]
    assert {row["step"] for row in rows if row.get("dev/en_tales") == 0.25} == {step, 200}
    assert weights(stopped) == weights(model_folder)


@pytest.mark.parametrize(("terminal", "steps"), [(False, [190, 200]), (True, [])])
def test_a_log_file_gets_a_line_at_each_report_and_a_terminal_only_the_bar(
    new_run, stopped, monkeypatch, caplog, terminal, steps
):
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    with caplog.at_level(logging.INFO, "entcoref"):
        new_run(stopped, "train.log_every=10").train()
    lines = re.findall(r"step (\d+) of 200: loss (\S+), .* \d+:\d\d:\d\d left", caplog.text)
    losses = {row["step"]: row["loss"] for row in journal(stopped)}
    assert lines == [(str(step), f"{losses[step]:.3f}") for step in steps]


def test_a_second_run_in_one_folder_is_refused_and_writes_nothing(new_run, stopped):
    early = new_run(stopped)
    before = {path: path.stat().st_mtime_ns for path in stopped.rglob("*")}
    with exclusive(stopped / FOLDER_LOCK, "", TrainingError):
        for second in early.train, lambda: new_run(stopped):
            with pytest.raises(TrainingError, match="run is in use by another run"):
                second()
    assert {path: path.stat().st_mtime_ns for path in stopped.rglob("*")} == before


def test_a_run_does_not_overwrite_one_that_ended_while_it_started(new_run, model_folder, tmp_path):
    late = new_run(tmp_path / "run", "seed=1")
    shutil.copytree(model_folder, tmp_path / "run")
    with pytest.raises(TrainingError, match="holds a run with seed = 0"):
        late.train()


def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_the_checkpoint(
    new_run, stopped, monkeypatch
):
    step = loop.train_step

    def spoilt(progress, tower, batch, *rest, **settings):
        if progress.step == 189:
            batch = batch._replace(states=batch.states * np.float32("nan"))
        return step(progress, tower, batch, *rest, **settings)

    monkeypatch.setattr(loop, "train_step", spoilt)
    before = (stopped / "checkpoint.safetensors").read_bytes(), weights(stopped)
    with pytest.raises(TrainingError, match=r"not finite at step 190.*last good checkpoint"):
        new_run(stopped, "train.log_every=50").train()
    assert ((stopped / "checkpoint.safetensors").read_bytes(), weights(stopped)) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [("seed=1", "seed = 0, not 1"), ('data.corpora=["en_tales"]', r"data\.corpora")],
)
def test_another_run_does_not_resume_this_one(new_run, stopped, change, message):
    with pytest.raises(TrainingError, match=f"holds a run with {message}.*another --out"):
        new_run(stopped, change)


def test_a_damaged_checkpoint_is_refused_and_a_model_is_never_overwritten(new_run, stopped):
    checkpoint = stopped / "checkpoint.safetensors"
    checkpoint.write_bytes(checkpoint.read_bytes()[:-1])
    with pytest.raises(TrainingError, match="is damaged"):
        new_run(stopped)
    checkpoint.unlink()
    with pytest.raises(TrainingError, match="holds a model but no checkpoint"):
        new_run(stopped)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ('data.corpora=["en_tale"]', "no train split of 'en_tale'; did you mean 'en_tales'"),
        ('data.dev=["en_plain"]', "no dev split of 'en_plain'"),
        ("data.style=klingon", r"data\.style cannot be 'klingon'"),
        ("model.architecture=entity", r"model\.architecture cannot be 'entity'"),
        ('data.teacher_texts=["book.txt"]', r"needs a data\.teacher"),
    ],
)
def test_a_name_that_is_not_there_is_refused_before_training(new_run, tmp_path, change, message):
    with pytest.raises(ConfigError, match=message):
        new_run(tmp_path / "run", change)
    assert not (tmp_path / "run").exists()


def test_fine_tuning_starts_from_a_model_and_learns_new_conventions(
    config_file, model_folder, tiny_resolver, bracketed, tmp_path
):
    mine = bracketed("[ada Ada ] showed [ada her ] notes to [tom Tom ] .\n [tom He ] read them .")
    entcoref.write(mine, tmp_path / "en_mine-train.conllu")
    config = read_config(config_file, [f"train.init={model_folder}", "data.style=en_mine"])
    run = loop.Run(config, str(tmp_path), tmp_path / "tuned")
    start, theirs = (
        named_arrays(run.model.network),
        named_arrays(tiny_resolver._engine.model.network),
    )
    for name, array in theirs.items():
        if name.endswith("marks.style"):  # the new style begins as the default one
            np.testing.assert_array_equal(start[name][:4], np.asarray(array)[[0, 1, 2, 2]])
        else:
            np.testing.assert_array_equal(start[name], array)
    run.train()
    tuned = entcoref.load(tmp_path / "tuned", precision="f32")
    assert tuned.styles == (*tiny_resolver.styles, "en_mine")
    before, after = (
        entcoref.score([mine], [each(mine)], singletons=True) for each in (tiny_resolver, tuned)
    )
    assert before.conll < after.conll == 1


def test_fine_tuning_takes_its_sizes_from_the_model(new_run, model_folder, tmp_path):
    assert run_config({"train": {"init": str(model_folder)}}).model.word_size == 48
    with pytest.raises(ConfigError, match=r"model\.word_size must stay 48"):
        new_run(tmp_path, f"train.init={model_folder}", "model.word_size=64")


def test_a_teacher_annotates_all_of_a_plain_text(corpus_folder, model_folder, tmp_path):
    book = tmp_path / "book.txt"
    book.write_text("Ada showed her notes to Charles. He read them twice.\n" * 70)
    config = DataConfig(teacher=str(model_folder), teacher_texts=(str(book),))
    taught = open_sources(config, str(corpus_folder))[-1]
    assert (taught.name, taught.count, taught.words) == ("book", 2, 12 * 70)
    assert [m.text for m in taught.document(1).entities[0].mentions[:2]] == ["Ada", "her"]


def test_a_teachers_annotations_of_a_folder_are_sampled_and_kept(
    model_folder, tmp_path, monkeypatch
):
    (tmp_path / "books").mkdir()
    (tmp_path / "books/key.json").write_text("no text")
    for name in "Ada", "Mary", "Tom":
        (tmp_path / f"books/{name}.txt").write_text(f"{name} mended the boat. " * 5)
    asked = tmp_path / "books", str(model_folder), 30, str(tmp_path / "cache")
    first = annotated(*asked)
    assert len(first) == 2  # of twenty words each
    assert all(each.chains for each in first)
    monkeypatch.delattr(Resolver, "pipe")
    assert annotated(*asked) == first
    with pytest.raises(TrainingError, match="holds no text"):
        annotated(tmp_path / "cache", *asked[1:])


def test_a_bundled_teacher_is_not_opened_for_what_it_has_annotated(
    tiny_resolver, tmp_path, monkeypatch
):
    (tmp_path / "book.txt").write_text("Ada mended the boat. She sailed it.")
    asked = tmp_path / "book.txt", "en-large-2", 0, str(tmp_path / "cache")
    monkeypatch.setattr(distillation, "load", lambda _: tiny_resolver)
    first = annotated(*asked)
    monkeypatch.delattr(distillation, "load")
    assert annotated(*asked) == first != []


@pytest.mark.slow
def test_carried_mentions_are_learnt_from_and_resume_exactly(new_run, tales, tmp_path):
    changes = ["train.pieces=1", "train.accumulate=2", "train.rows=1", "train.mentions_per_row=40"]
    changes += ["train.carry=16", "model.kept_mentions=true", "data.dev=[]"]
    whole = new_run(tmp_path / "whole", *changes).train()
    run, save = new_run(tmp_path / "halves", *changes), loop.Run._save
    run._save = lambda: (save(run), 1 / (int(run._progress.step) - 100))
    with pytest.raises(ZeroDivisionError):
        run.train()
    resumed = new_run(tmp_path / "halves", *changes).train()
    assert resumed.fingerprint == whole.fingerprint
    assert np.abs(named_arrays(whole.network)["linker.scorer.antecedent.kernel"]).max() > 0
    resolver = entcoref.load(tmp_path / "whole", precision="f32")
    assert entcoref.score([tales["voyage"]], [resolver(tales["voyage"])]).conll > 0.9


@pytest.mark.slow
def test_under_an_encoder_that_stays_the_heads_meet_the_same_losses(
    new_run, model_folder, tmp_path
):
    changes = [f"train.init={model_folder}", "train.steps=2", "data.dev=[]", "data.templates=9"]
    changes += ["train.encoder_learning_rate=0", "train.encoder_dropout=0"]
    losses = []
    for name, size in ("cached", 1), ("computed", 0):
        run = new_run(tmp_path / name, *changes, f"train.cache_gb={size}")
        assert bool(run._whole) == bool(size)
        run.train()
        lines = (tmp_path / name / "metrics.jsonl").read_text().splitlines()
        losses.append([json.loads(line)["loss"] for line in lines])
    assert losses[0] == pytest.approx(losses[1], rel=0.02)
