import json
import logging

import pytest

import entcoref
from entcoref.cli import main
from entcoref.corpora import find_corpora, load_corpus, to_document
from entcoref.errors import CorpusError, EntcorefWarning, FormatError

TEXT = '"You are late," Ada told Tom. He nodded.'


def spans(*places):
    return [{"start": start, "end": end} for start, end in places]


RECORD = {
    "id": "late",
    "text": TEXT,
    "entities": [
        {"id": 7, "mentions": spans((16, 19))},
        {"id": 3, "mentions": spans((1, 4), (25, 28), (30, 32))},
    ],
    "quotations": [{"start": 0, "end": 15, "speaker": 7, "addressee": 3}],
    "format_version": 2,
}


@pytest.fixture
def save(data):
    def write(name, *records):
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).write_text("".join(json.dumps(each) + "\n" for each in records or [RECORD]))
        return data / name

    return write


def test_chains_speakers_and_addressees_come_through_the_cache(save, data):
    save("en_notes-train.jsonl")
    for _ in "parsed", "cached":
        (document,) = map(to_document, load_corpus("en_notes", data)["train"])
        (said,) = document.quotations
        assert (document.language, said.text) == ("en", '"You are late,"')
        assert [each.text for each in said.speaker.mentions] == ["Ada"]
        assert [each.text for each in said.addressee.mentions] == ["You", "Tom", "He"]
        assert said.addressee is document.entities[0] and len(document.sentences) == 2


def test_the_corpus_name_gives_the_language_before_the_text_is_cut(save, data):
    save("fr_notes/train/a.jsonl", {"text": "l'eau", "entities": []})
    (row,) = load_corpus("fr_notes", data)["train"]
    assert (row["language"], row["words"]["text"]) == ("fr", ["l'", "eau"])


def test_json_of_other_kinds_is_no_corpus_and_changes_nothing(save, put, data):
    put("emma.conll")
    save("raw-train.jsonl", {"text": TEXT})
    save("questions/dev.jsonl", {"sentence": TEXT, "answer": "1"})
    save("names-train.jsonl", {"text": TEXT, "entities": [{"start": 16, "label": "PER"}]})
    assert find_corpora(data) == {"emma": ("train",)}


def test_output_whose_name_has_no_split_is_never_trained_on(save, put, data, caplog):
    with pytest.raises(CorpusError, match=r"as in fixed-train\.jsonl"):
        find_corpora(save("fixed.jsonl"))
    put("emma.conll")
    with caplog.at_level(logging.INFO):
        assert find_corpora(data) == {"emma": ("train",)}
    assert "fixed.jsonl" in caplog.text


def test_a_corpus_file_wins_over_output_of_the_same_name(save, put, data):
    save("notes-train.jsonl")
    put("notes-train.conll")
    assert load_corpus("notes", data)["train"]["text"] == ["Ada hid her notes"]


def test_a_slip_on_the_first_line_is_named_and_not_taken_for_other_data(save, data):
    path = save("notes-train.jsonl")
    path.write_text(path.read_text().replace("}],", "},],", 1))
    with pytest.raises(FormatError, match=r"notes-train\.jsonl:1"):
        load_corpus("notes", data)


def test_raw_text_among_the_documents_is_an_error(save, data):
    save("notes-train.jsonl", RECORD, {"text": TEXT})
    with pytest.raises(FormatError, match=r'jsonl:2: .*needs "entities"'):
        load_corpus("notes", data)


def test_an_empty_text_is_skipped_with_a_warning(save, data):
    save("notes-train.jsonl", {"text": " ", "entities": []}, RECORD)
    with pytest.warns(EntcorefWarning, match="jsonl:1: the document has no words"):
        assert load_corpus("notes", data)["train"]["id"] == ["late"]


@pytest.mark.slow
def test_a_model_learns_the_correction_of_its_own_output(model_folder, tiny_resolver, save, data):
    def chains(document):
        return [[each.text for each in entity.mentions] for entity in document.chains]

    found = tiny_resolver("Ada showed her notes to Charles. He read them twice.")
    record = found.to_dict()
    ada, charles = (
        next(each for each in record["entities"] if each["name"] == name)
        for name in ("Ada", "Charles")
    )
    assert charles["mentions"][-1]["text"] == "He"
    ada["mentions"].append(charles["mentions"].pop())
    save("fixed-train.jsonl", record)
    config, out = data / "tune.toml", data / "run"
    config.write_text(
        f"[data]\ndrop_rare_entities = 0\n[train]\ninit = {json.dumps(str(model_folder))}\n"
        "steps = 40\nrows = 2\nmentions_per_row = 24\nlearning_rate = 5e-3\n"
    )
    assert main(["train", str(config), "--data", str(data), "--out", str(out)]) == 0
    assert ["Ada", "her", "He"] in chains(entcoref.load(out, precision="f32")(found.text))
