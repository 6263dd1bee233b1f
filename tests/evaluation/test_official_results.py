"""Every recorded result of the CorefUD scorer (ufal/corefud-scorer, 4fd7b0e)."""

import json
from functools import cache
from pathlib import Path

import pytest

import entcoref

CASES = Path(__file__).parents[3] / "shared" / "data" / "scorer"


@pytest.mark.skipif(not CASES.is_dir(), reason="needs the scorer's cases in ../shared/data/scorer")
@pytest.mark.filterwarnings("ignore::entcoref.EntcorefWarning")
def test_all_recorded_results_of_the_official_scorer_are_reproduced():
    documents = cache(lambda name, format: list(entcoref.read(CASES / name, format)))
    rows = [json.loads(line) for line in (CASES / "expected.jsonl").read_text().splitlines()]
    wrong = []
    for row in rows:
        ours = entcoref.score(
            documents(row["key"], row["format"]),
            documents(row["response"], row["format"]),
            match=row["match"],
            singletons=row["singletons"],
            zero_match=row["zero_match"] or "dependent",
        ).to_dict()
        wrong += [
            (row["response"], row["match"], row["singletons"], row["zero_match"], metric)
            for metric, expected in row["scores"].items()
            if ours[metric] != pytest.approx(expected, abs=1e-6)
        ]
    assert len(rows) == 735
    assert wrong == []
