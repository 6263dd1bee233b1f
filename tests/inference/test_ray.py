import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow.parquet
import pytest

import entcoref

PAGE = (Path(__file__).parents[2] / "docs/how-to/corpus.md").read_text(encoding="utf-8")
RECIPE = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
START = "import ray; ray.init('local', num_cpus=4, include_dashboard=False, _temp_dir={!r})\n"
# A file has ids of one look, which a reader that guesses takes for integers, floats or dates.
IDS = ["{:03}".format, "2101.{:04}0".format, "2{:03}-01-05".format]

pytestmark = pytest.mark.slow


def run_recipe(folder, model):
    pytest.importorskip("ray")
    # Ray stays on this machine: without this file it asks a cloud's metadata service where it is,
    # even with its statistics off, and without the last variable it looks for an outer address.
    (folder / "ray_bootstrap_config.yaml").write_text("{}")
    local = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with tempfile.TemporaryDirectory() as short:  # a socket's path has at most 107 bytes
        (folder / "resolve_corpus.py").write_text(START.format(short) + RECIPE)
        return subprocess.run(
            [sys.executable, "resolve_corpus.py", "texts", "resolved", model, "2", "1"],
            cwd=folder,
            env=os.environ | local | {"HOME": str(folder)},
            capture_output=True,
            text=True,
            timeout=900,
        )


def test_two_ray_workers_give_what_one_process_does_once_for_each_id(
    model_folder, tiny_resolver, tales, assert_same, tmp_path
):
    texts = [tale.text for tale in tales.values()] * 30 + ["", "007", "Ada left.\u2028She ran."]
    given = {IDS[i % 3](i): text for i, text in enumerate(texts)}
    lines = [json.dumps({"id": id, "text": text}, ensure_ascii=False) for id, text in given.items()]
    for name in "texts", "resolved":
        (tmp_path / name).mkdir()
    for part, (end, bom) in enumerate([("\n", ""), ("\r\n", "\ufeff"), ("\n\n", "")]):
        (tmp_path / f"texts/{part}.jsonl").write_bytes((bom + end.join(lines[part::3])).encode())
    earlier = pyarrow.table({"id": ["000"], "document": ["from an earlier run"]})
    pyarrow.parquet.write_table(earlier, tmp_path / "resolved/earlier.parquet")

    done = run_recipe(tmp_path, model_folder)
    assert done.returncode == 0, done.stderr
    rows = pyarrow.parquet.read_table(tmp_path / "resolved").sort_by("id").to_pylist()
    assert [row["id"] for row in rows] == sorted(given)
    found = [entcoref.Document.from_dict(json.loads(row["document"])) for row in rows]
    assert {each.id: each.text for each in found} == given
    assert_same(found, tiny_resolver.pipe(given[id] for id in sorted(given)))


def test_a_folder_with_other_files_is_not_emptied(tmp_path):
    (tmp_path / "resolved").mkdir()
    (tmp_path / "resolved/notes.txt").write_text("mine")
    assert "holds other files" in run_recipe(tmp_path, "en").stderr
    assert (tmp_path / "resolved/notes.txt").read_text() == "mine"
