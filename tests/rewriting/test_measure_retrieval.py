import json
import subprocess
import sys
from pathlib import Path

from entcoref import Document, Entity, write

SCRIPT = Path(__file__).parents[2] / "scripts/measure_retrieval.py"


def test_a_name_in_place_of_a_pronoun_wins_a_question(tmp_path):
    sentences = ["Ida ran .", "She sold boats .", "Eva sold hats ."]
    text = Document.from_words(map(str.split, sentences))
    ida = Entity(0, (text.mention([0], 0), text.mention([3], 3)))
    write(text.with_entities([ida]), response := tmp_path / "out.jsonl")
    questions = [
        {"question": question, "answers": [{"answer_start": text.text.index(answer)}]}
        for question, answer in [("What has Ida sold?", "boats"), ("Who sold hats?", "Eva")]
    ]
    article = {"title": "Trade", "paragraphs": [{"context": text.text, "qas": questions}]}
    (tmp_path / "retrieval").mkdir()
    (tmp_path / "retrieval/xquad.en.json").write_text(json.dumps({"data": [article]}))
    command = [sys.executable, SCRIPT, "--data", tmp_path, "--response", response]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "| as written | | | 50.0 | 50.0 | |" in output
    assert "| `threshold=0.0` | 33% | 1; 0 | 100.0 | 100.0 |" in output
