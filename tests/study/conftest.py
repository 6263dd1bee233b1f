import json

import pytest

CONFIG = """
[encoder]
name = "random"
layers = 1
window = 64
context = 0
random_width = 16
random_vocabulary = 64

[model]
word_size = 8
mention_size = 4
pair_size = 4

[train]
steps = 2
rows = 1
mentions_per_row = 32

[compare]
"""


def story(name, sentences):
    """Each sentence is *Ada met Bob .*, so the entities are exactly the repeated strings."""
    clusters = [[[4 * n + place, 4 * n + place] for n in range(sentences)] for place in (0, 2)]
    words = [["Ada", "met", "Bob", "."]] * sentences
    return json.dumps({"doc_key": name, "sentences": words, "clusters": clusters}) + "\n"


@pytest.fixture(scope="session")
def lay_out():
    """Writes a corpus and a config with this `[compare]` table; gives the config and `--data`."""

    def write(folder, compare, dev=(3, 6)):
        (folder / "data").mkdir(exist_ok=True)
        (folder / "data/en_toy-train.jsonlines").write_text(story("a", 4))
        stories = (story(f"dev{number}", size) for number, size in enumerate(dev))
        (folder / "data/en_toy-dev.jsonlines").write_text("".join(stories))
        (folder / "study.toml").write_text(CONFIG + compare)
        return folder / "study.toml", str(folder / "data")

    return write


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("ENTCOREF_CACHE", str(tmp_path_factory.getbasetemp() / "comparison-cache"))
