import json
import subprocess
import sys
from pathlib import Path

from entcoref import Document, Entity, read, write

SCRIPT = Path(__file__).parents[2] / "scripts/measure_rewriting.py"


def test_replacements_are_counted_against_the_key(tmp_path):
    text = Document.from_words(map(str.split, ["Ida met Eva .", "She thanked her and her dog ."]))

    def chained(*chains):
        mentions = (tuple(text.mention([at], at) for at in chain) for chain in chains)
        return text.with_entities(Entity(*pair) for pair in enumerate(mentions))

    write(chained([0, 4], [2, 6, 8]), tmp_path / "en_gum-dev.jsonlines")
    write(chained([0, 4, 6], [2], [8]), response := tmp_path / "out.json")
    (tmp_path / "cases").mkdir()
    case = {"text": next(read(response)).text, "accepted": ["Ida met Eva . Ida thanked Eva ."]}
    (tmp_path / "cases/rewriting.jsonl").write_text(json.dumps(case))
    command = [sys.executable, SCRIPT, "--data", tmp_path, "--response", response]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "| 0.5 | 1 of 2, 50.0% | 2 of 3, 66.7% |" in output
    assert "accepted result: 0 of 1" in output
