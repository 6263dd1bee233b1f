"""A cast over a real memory, with the discourse and without."""

import json

import pytest

import entcoref
from entcoref.cli import main
from entcoref.errors import FormatError

TEXT = 'Ada thanked Charles. Mary waited there for him. "I admire you," said Tom. Ada read it.'
CAST = [
    {"id": "countess", "names": ["Lady Lovelace", "Ada", "Mary"], "gender": "feminine"},
    {"id": "inventor", "names": ["Charles"], "gender": "masculine"},
    {"id": "absent", "names": ["Faraday"]},
]


@pytest.fixture(scope="module", params=[True, False], ids=["discourse", "plain"])
def resolver(request, model_folder):
    return entcoref.load(model_folder, precision="f32", discourse=request.param, slots=6)


def linked(document):
    return {e.link: [m.text for m in e.mentions if m.text.istitle()] for e in document.entities}


def test_each_row_is_one_entity_with_its_id_and_first_name(resolver):
    document = resolver(TEXT, cast=CAST)
    assert [e.link for e in document.entities if e.link] == ["countess", "inventor"]
    assert linked(document)["countess"][:3] == ["Ada", "Mary", "Ada"]
    assert entcoref.Document.from_dict(document.to_dict()).entities[0].name == "Lady Lovelace"


@pytest.mark.parametrize("count", [9, 131])
def test_two_rows_never_merge_and_come_back_after_eviction(model_folder, count):
    rows = [{"id": n, "names": [f"Ada{n}"]} for n in range(count)]
    eager = entcoref.load(model_folder, precision="f32", merge_threshold=0, slots=6)
    text = 2 * " ".join(f"Then {row['names'][0]} mended the boat. " for row in rows)
    found = {e.link: [m.text for m in e.mentions] for e in eager(text, cast=rows).entities}
    assert all(found[str(row["id"])].count(row["names"][0]) == 2 for row in rows)


def test_a_pinned_span_is_that_entity_whatever_the_model_thinks(resolver):
    spans = [[at := TEXT.index("there"), at + 5], [at := TEXT.rindex("Ada"), at + 3]]
    document = resolver(TEXT, cast=[CAST[0], CAST[1] | {"mentions": spans}])
    (inventor,) = (each for each in document.entities if each.link == "inventor")
    assert {"there", "Ada"} <= {mention.text for mention in inventor.mentions}
    assert linked(document)["countess"].count("Ada") == 1


def test_a_pinned_i_makes_the_speaker(model_folder):
    resolver = entcoref.load(model_folder, precision="f32", discourse=True, slots=6)
    cast = [CAST[2] | {"mentions": [[at := TEXT.index("I "), at + 1]]}]
    assert resolver(TEXT, cast=cast).quotations[0].speaker.link == "absent"


def test_pins_are_for_one_text_that_has_those_places(resolver):
    cast = [{"id": "a", "mentions": [[4, 11]]}]
    with pytest.raises(FormatError, match="is for one text"):
        list(resolver.pipe([TEXT, TEXT], cast=cast))
    with pytest.raises(FormatError, match=r"no words at \[4, 11\]"):
        resolver("Ada left.", cast=cast)


def test_a_stream_keeps_its_cast_through_a_resume(resolver):
    stream = resolver.stream(cast=CAST)
    events = stream.feed(TEXT[:25])
    stream = resolver.stream(resume=stream.dumps())
    events += stream.feed(TEXT[25:]) + stream.close()
    whole = resolver(TEXT, cast=CAST)
    assert sorted((e.start, e.link) for e in events if getattr(e, "link", None)) == sorted(
        (m.start, e.link) for e in whole.entities if e.link for m in e.mentions
    )


def test_the_commands_take_a_cast_file(model_folder, tmp_path, capsys):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "cast.jsonl").write_text("\n".join(map(json.dumps, CAST)))
    common = [str(tmp_path / "a.txt"), "--model", str(model_folder), "--precision", "f32"]
    for command in "resolve", "stream":
        assert main([command, *common, "--cast", str(tmp_path / "cast.jsonl")]) == 0
        assert '"link": "countess"' in capsys.readouterr().out


def test_a_cast_is_utf_8_whatever_the_text_is(model_folder, tmp_path, capsys):
    text, cast = tmp_path / "a.txt", tmp_path / "cast.jsonl"
    text.write_text("Zoë thanked Charles.", encoding="cp1252")
    command = ["resolve", text, "--model", model_folder, "--encoding", "cp1252", "--cast", cast]
    for encoding, status in ("utf-8", 0), ("cp1252", 1):
        cast.write_text('{"id": "z", "names": ["Zoë"]}', encoding=encoding)
        assert main(list(map(str, command))) == status
    printed = capsys.readouterr()
    assert '"link": "z"' in printed.out
    assert "cast.jsonl:1: cannot be decoded as utf-8; save it as UTF-8" in printed.err


def test_a_quotation_is_theirs_who_speaks_it_even_before_their_first_mention(model_folder):
    resolver = entcoref.load(model_folder, precision="f32", discourse=True, slots=6)
    text = '"Wait," said Tom.\n\n"Row on," said Tom.\n\nAda thanked Charles.'
    cast = [{"id": "ada", "names": ["Ada"], "speaks": [[0, 7]]}, {"id": "tom", "names": ["Tom"]}]
    assert [each.speaker.link for each in resolver(text, cast=cast).quotations] == ["ada", "tom"]
    cast[1]["speaks"] = [[6, 9]]
    with pytest.raises(FormatError, match=r"row 2 .* \[6, 9\] overlaps \[0, 7\]"):
        resolver(text, cast=cast)
