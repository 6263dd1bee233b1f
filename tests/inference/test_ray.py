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
START = "import ray; ray.init('local', num_cpus=4, include_dashboard=False, _temp_dir={!r})\n"


@pytest.mark.slow
def test_two_ray_workers_give_what_one_process_does(
    model_folder, tiny_resolver, tales, assert_same, tmp_path
):
    pytest.importorskip("ray")
    texts = [tale.text for tale in tales.values()] * 30 + [""]
    (tmp_path / "texts").mkdir()
    for part in range(3):
        lines = (json.dumps({"id": i, "text": texts[i]}) for i in range(part, len(texts), 3))
        (tmp_path / f"texts/{part}.jsonl").write_text("\n".join(lines))
    # Ray stays on this machine: without this file it asks a cloud's metadata service where it is,
    # even with its statistics off, and without the last variable it looks for an outer address.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    local = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with tempfile.TemporaryDirectory() as short:  # a socket's path has at most 107 bytes
        script = START.format(short) + re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
        (tmp_path / "resolve_corpus.py").write_text(script)
        done = subprocess.run(
            [sys.executable, "resolve_corpus.py", "texts", "resolved", model_folder, "2", "1"],
            cwd=tmp_path,
            env=os.environ | local | {"HOME": str(tmp_path)},
            capture_output=True,
            text=True,
            timeout=900,
        )
    assert done.returncode == 0, done.stderr
    rows = pyarrow.parquet.read_table(tmp_path / "resolved").sort_by("id").to_pylist()
    assert [row["id"] for row in rows] == list(range(len(texts)))
    found = [entcoref.Document.from_dict(json.loads(row["document"])) for row in rows]
    assert_same(found, tiny_resolver.pipe(texts))
