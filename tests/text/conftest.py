import re
from pathlib import Path

_FILE = Path(__file__).parent / "layouts.txt"
_WRITER = re.compile(r"\{([^{}]*)\}")


def layouts(path=_FILE):
    """Each text of layouts.txt by its name, with where each *I* starts and whose it is."""
    found = {}
    for block in Path(path).read_text("utf-8").split("\n=== ")[1:]:
        name, _, marked = block.partition("\n")
        writers = {
            len(_WRITER.sub("", marked[: each.start()])) - 1: each[1]
            for each in _WRITER.finditer(marked)
        }
        found[name] = _WRITER.sub("", marked) + "\n", writers
    return found


def pytest_generate_tests(metafunc):
    if "layout" in metafunc.fixturenames:
        metafunc.parametrize("layout", layouts().values(), ids=layouts())
