"""The scheduler, with workers that only say what real ones would."""

from collections import deque

import pytest

from entcoref.errors import EntcorefWarning
from entcoref.study import scheduler as study
from entcoref.study.config import read_study
from entcoref.study.jobs import TRAINED, News, mentions_file
from entcoref.study.plan import plan
from entcoref.study.results import read_results

STUDY = """
systems = ["entity-gru", "small", "string-match"]
mentions_from = "string-match"
lengths = []
system.small.decoding.slots = 8
"""


class Pretenders:
    """Each takes a turn in order, and the shared detector is by far the slowest."""

    def __init__(self, out, failing, interrupt):
        self.out, self.failing, self.interrupt = out, failing, interrupt
        self.busy, self.turns, self.started, self.trained, self.most = {}, deque(), [], [], 0

    def start(self, run, job, log):
        self.busy[run] = self.work(run, job)
        self.turns.append(run)
        self.started.append(run)
        self.most = max(self.most, len(self.busy))

    def work(self, run, job):
        if run in self.failing:
            yield {"error": "out of memory"}
            return
        marker = self.out / "models" / job.model / TRAINED
        if not marker.exists():
            self.trained.append(run)
            yield from [{}] * (20 if job.detect else 2)
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()
        for each in job.detect:
            mentions_file(self.out, each).touch()
        for each in job.evaluations:
            if not each.shared or mentions_file(self.out, each).exists():
                yield {"scores": [{"key": each.key, "conll": 0.5}]}

    def wait(self):
        run = self.turns.popleft()
        if (message := next(self.busy[run], None)) is not None:
            self.turns.append(run)
            return News(run, message, False)
        if run == self.interrupt:
            raise KeyboardInterrupt
        del self.busy[run]
        return News(run, {}, True)

    def close(self):
        pass


@pytest.fixture
def compare(tmp_path, lay_out, monkeypatch):
    config, data = lay_out(tmp_path, STUDY)

    def run(*overrides, jobs=3, failing=(), interrupt=None):
        workers = Pretenders(tmp_path, failing, interrupt)
        monkeypatch.setattr(study, "Workers", lambda jobs: workers)
        study.Scheduler(plan(read_study(config, overrides), data), data, tmp_path, jobs).run()
        return workers

    return run


def outcome(out):
    return [
        (row["status"], [each["mentions"] for each in row["scores"]])
        for row in read_results(out)["runs"]
    ]


@pytest.mark.parametrize("jobs", [1, 2, 3])
def test_every_run_gets_the_shared_mentions_and_no_model_is_trained_twice(compare, tmp_path, jobs):
    workers = compare(jobs=jobs)
    assert outcome(tmp_path) == [("done", ["gold", "shared"])] * 3
    assert sorted(workers.trained) == [0, 2]
    assert workers.most <= jobs
    assert max(map(workers.started.count, range(3))) <= 2


def test_a_finished_study_starts_nothing_and_a_changed_one_only_what_changed(compare):
    compare()
    assert compare().started == []
    workers = compare("compare.system.small.decoding.slots=4")
    assert (workers.started, workers.trained) == ([1], [])


def test_stored_scores_are_not_replaced_in_silence(compare):
    compare()
    with pytest.warns(EntcorefWarning, match="trained again: small, seed 0$"):
        compare("compare.system.small.train.steps=3")


def test_an_interrupted_study_keeps_what_was_scored(compare, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        compare(jobs=1, interrupt=0)
    assert [status for status, _ in outcome(tmp_path)] == ["done", "unfinished", "done"]
    assert compare().started == [1]


def test_a_failed_run_loses_no_other_and_is_tried_again(compare, tmp_path):
    compare(failing=[0])
    assert [status for status, _ in outcome(tmp_path)] == ["failed", "done", "done"]
    assert study.failures(read_results(tmp_path)) == ["entity-gru, seed 0: out of memory"]
    assert compare().started == [0]
    assert study.failures(read_results(tmp_path)) == []


def test_without_the_shared_detector_the_gold_scores_are_kept(compare, tmp_path):
    compare(failing=[2])
    assert outcome(tmp_path) == [("failed", ["gold"]), ("failed", ["gold"]), ("failed", [])]
    assert "string-match gave no mentions" in study.failures(read_results(tmp_path))[0]
