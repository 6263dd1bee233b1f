import pytest

CONLLU = """\
# newdoc id = {id}
# global.Entity = eid-etype-head-other
# sent_id = 1
# text = Ada hid her notes
1\tAda\tAda\tPROPN\t_\t_\t2\tnsubj\t_\tEntity=(e1-person-1)
2\thid\thide\tVERB\t_\t_\t0\troot\t_\t_
3\ther\tshe\tPRON\t_\t_\t4\tnmod\t_\tEntity=(e2-object-2(e1-person-1)
4\tnotes\tnote\tNOUN\t_\t_\t2\tobj\t_\tEntity=e2)

"""
CONLL = """\
#begin document ({id}); part 000
{id} 0 0 Ada (0)
{id} 0 1 hid -
{id} 0 2 her (1|(0)
{id} 0 3 notes 1)

#end document
"""
E2E = """\
{{"doc_key": "{id}", "sentences": [["Ada", "hid", "her", "notes"]], \
"clusters": [[[0, 0], [2, 2]], [[2, 3]]]}}
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ENTCOREF_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def put(data):
    """Write "Ada hid her notes" under `data`, in the format that the name asks for."""

    def write(name, id="ada"):
        path = data / name
        path.parent.mkdir(parents=True, exist_ok=True)
        template = {".conllu": CONLLU, ".jsonlines": E2E}.get(path.suffix.lower(), CONLL)
        path.write_text(template.format(id=id))
        return path

    return write
