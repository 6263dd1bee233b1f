"""docs/api.md is what the docstrings say, for every public name."""

import inspect
import re
import runpy
from pathlib import Path

import entcoref

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/api.md").read_text(encoding="utf-8")


def test_the_reference_is_up_to_date():
    render = runpy.run_path(str(ROOT / "scripts/api_reference.py"))["render"]
    assert render() == PAGE, "run: python scripts/api_reference.py"


def test_it_has_what_python_itself_says_of_the_packages_names():
    for name in entcoref.__all__:
        thing = getattr(entcoref, name)
        section = PAGE.split(f"\n### `{name}`\n")[1].split("\n### ")[0]
        assert inspect.getdoc(thing) in section
        for parameter in inspect.signature(thing).parameters if inspect.isfunction(thing) else ():
            assert re.search(rf"\b{parameter}: ", section)


def test_it_has_every_name_that_the_manual_imports():
    pages = "".join(each.read_text(encoding="utf-8") for each in ROOT.glob("docs/**/*.md"))
    imports = re.findall(r"^(?:>>> )?from entcoref\S* import (.*)", pages, re.MULTILINE)
    names = {name for line in imports for name in line.split(", ") if not name.isupper()}
    assert len(names) > 10
    assert {name for name in names if f"### `{name}`" not in PAGE} == set()
