"""Usage: check_wheel.py CHECKOUT TEXT OUTPUT, with the Python that the wheel is installed in."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

import entcoref

checkout, text_file, output_file = map(Path, sys.argv[1:])
package = Path(entcoref.__file__).parent
assert package.is_relative_to(sys.prefix), f"entcoref was imported from {package}"
assert find_spec("torch") is None, "PyTorch came with the run-time dependencies"

models = [path.parent for path in (checkout / "entcoref/pretrained").glob("*/config.json")]
assert models, "the checkout has no bundled model"
for model in models:
    for name in ("config.json", "model.safetensors", "README.md"):
        shipped = package / "pretrained" / model.name / name
        assert shipped.read_bytes() == (model / name).read_bytes(), f"{shipped} differs"

result = json.loads(output_file.read_bytes())
text = text_file.read_bytes().decode("utf-8-sig")
assert result["text"] == text, "the output's text is not the input"
chains = [entity["mentions"] for entity in result["entities"] if len(entity["mentions"]) > 1]
for mention in (mention for entity in result["entities"] for mention in entity["mentions"]):
    assert text[mention["start"] : mention["end"]] == mention["text"], mention
    assert 0 <= mention["score"] <= 1, mention

pronouns = {"he", "him", "his", "she", "her"}
people = [
    chain
    for chain in ({mention["text"].lower() for mention in chain} for chain in chains)
    if chain & pronouns and chain - pronouns
]
assert len(chains) >= 2, f"only {len(chains)} chains were found"
assert people, "no pronoun was joined to a name or a description"
print(f"The installed wheel found {len(chains)} chains in {text_file}.")
