import subprocess
import sys
from pathlib import Path

from entcoref import read

SCRIPT = Path(__file__).parents[2] / "scripts/self_label.py"
TEXTS = [
    "Alice wrote to Mrs. Hale. Alice had no answer.",
    "Mr. Hale paid Victor, because Victor's horse had won.",
    "Alice wrote to Victor. Alice had no answer.",  # gender alone would decide
    "Alice Hale wrote to Mrs. Hale. Alice Hale had no answer.",  # they may be one person
]


def test_a_repeated_name_becomes_a_pronoun_where_it_has_a_rival(tmp_path):
    files = [tmp_path / f"{number}.txt" for number in range(len(TEXTS))]
    for file, text in zip(files, TEXTS, strict=True):
        file.write_text(text)
    out = tmp_path / "en_names-train.conllu"
    subprocess.run([sys.executable, SCRIPT, *files, "--out", out], check=True)
    found = [
        (
            " ".join(w.text for w in each.words),
            [[m.text for m in e.mentions] for e in each.entities],
        )
        for each in read(out)
    ]
    assert found == [
        ("Alice wrote to Mrs. Hale . She had no answer .", [["Alice", "She"], ["Mrs. Hale"]]),
        ("Mr. Hale paid Victor , because his horse had won .", [["Mr. Hale"], ["Victor", "his"]]),
    ]
