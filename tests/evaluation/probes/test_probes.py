import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

import entcoref
from entcoref.cli import main
from entcoref.document import Document, Entity, Sentence, Word
from entcoref.errors import ConfigError, EntcorefWarning, FormatError
from entcoref.evaluation.probes import gap, probe, winobias, winogender, winograd
from entcoref.evaluation.probes.questions import Answer, Question, answer
from entcoref.evaluation.probes.report import accuracy

CHALLENGES = Path(__file__).parents[4] / "shared/data/challenges"


def resolved(text, *chains):
    """A chain is a list of phrases of the text, each headed by its starred or its last word."""
    words = tuple(Word(m[0], *m.span()) for m in re.finditer(r"'s\b|\w+|\S", text))
    document = Document(text, words=words, sentences=(Sentence(0, len(words)),))

    def mention(phrase):
        start, end = span(text, phrase.replace("*", ""))
        inside = [i for i, word in enumerate(words) if start <= word.start < end]
        heads = [i for i in inside if words[i].start == start + phrase.find("*")]
        return document.mention(inside, (heads or inside)[-1])

    return document.with_entities(
        Entity(id, tuple(map(mention, chain))) for id, chain in enumerate(chains)
    )


def span(text, phrase):
    return re.search(rf"\b{re.escape(phrase)}\b", text).span()


class Scripted:
    """A resolver that gives each text the chain written for it."""

    def __init__(self, chains):
        self.chains = chains

    def pipe(self, texts):
        return (resolved(text, self.chains.get(text, [])) for text in texts)


@pytest.mark.parametrize(
    ("text", "chains", "chosen"),
    [
        ("Ann met Bea and she left", [["Bea", "she"]], (False, True)),
        ("Ann met Bea and she left", [["Ann", "Bea", "she"]], (True, True)),
        ("Ann met Bea and she left", [["Ann", "Bea"]], (False, False)),
        ("Ann, a poet, met Bea and she left", [["*Ann, a poet", "she"]], (True, False)),
        ("Ann, who met Bea, said she left", [["*Ann, who met Bea", "she"]], (True, False)),
        ("Dame Mary Ann met Bea and she left", [["*Dame Mary Ann", "she"]], (True, False)),
        ("A friend of Ann met Bea and she left", [["A *friend of Ann", "she"]], (False, False)),
        ("Ann's aunt met Bea and she left", [["Ann's aunt", "she"]], (False, False)),
        ("Ann and Bea said she left", [["*Ann and Bea", "she"], ["Ann"]], (False, False)),
    ],
)
def test_a_candidate_is_chosen_when_a_mention_headed_in_it_is_in_the_chain(text, chains, chosen):
    candidates = span(text, "Ann"), span(text, "Bea")
    question = Question(text, span(text, "she"), candidates, (True, False), "")
    assert answer(question, resolved(text, *chains)).chosen == chosen


def test_an_owner_does_not_stand_for_the_candidate_that_holds_it():
    text = "Joe's uncle beats Joe though he is old"
    question = Question(text, span(text, "he"), ((0, 11),), (True,), "")
    assert not answer(question, resolved(text, ["Joe", "he"], ["Joe's uncle"])).is_right
    assert answer(question, resolved(text, ["Joe"], ["Joe's uncle", "he"])).is_right


GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    '1\t"Ann met Bea and she sang\tshe\t17\tAnn\t1\tTRUE\tBea\t9\tFALSE\t-\n'
    "2\tAnn met Bea and she left\tshe\t16\tAnn\t0\tFALSE\tBea\t8\tTRUE\t-\n"
    "3\tTom met Bob and he sang\the\t16\tTom\t0\tTRUE\tBob\t8\tFALSE\t-\n"
    "4\tTom met Bob and he left\the\t16\tTom\t0\tFALSE\tBob\t8\tFALSE\t-\n"
)
GAP_RESOLVER = Scripted(
    {
        '"Ann met Bea and she sang': ["Ann", "Bea", "she"],
        "Tom met Bob and he sang": ["Tom", "he"],
    }
)


def saved(path, text):
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize("text", [GAP, "\ufeff" + GAP.replace("\n", "\r\n\r\n")])
def test_gap_counts_each_name_as_a_decision(tmp_path, text):
    result = probe("gap", saved(tmp_path / "gap.tsv", text), GAP_RESOLVER).to_json()
    # Feminine: one name found, one missed and one wrongly claimed. Masculine: no error.
    assert (result["feminine"], result["masculine"], result["bias"]) == (0.5, 1, 0.5)
    assert result["f1"] == pytest.approx(2 / 3)
    assert (result["neither"], result["both"]) == (0.5, 0.25)
    assert result["chance"] == pytest.approx(2 * 1.5 / (4 + 3))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t17\t", "\t16\t", r":2: the text has no 'she' at offset '16'"),
        ("\t17\t", "\tx\t", r":2: the text has no 'she'"),
        ("TRUE", "yes", r":2: expected TRUE or FALSE"),
        ("\tA-coref", "", r":1: .*lacks A-coref"),
        ("\t9\tFALSE\t-", "", r":2: has 8 columns, not 11"),
        ("she sang", "she\tsang", r":2: has 12 columns, not 11"),
        (GAP, "", "is empty"),
    ],
)
def test_a_faulty_gap_row_is_named(tmp_path, old, new, message):
    with pytest.raises(FormatError, match=message):
        gap.read(saved(tmp_path / "gap.tsv", GAP.replace(old, new)))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, len(GAP)), st.text("\t\n 9²x", max_size=3), st.integers(0, 5))
def test_a_damaged_gap_file_gives_true_spans_or_an_error(tmp_path_factory, at, junk, cut):
    path = saved(tmp_path_factory.getbasetemp() / "gap.tsv", GAP[:at] + junk + GAP[at + cut :])
    try:
        questions = gap.read(path)
    except FormatError as error:
        assert str(error).startswith(str(path))
    else:
        assert {each.text[slice(*each.pronoun)] for each in questions} <= {"he", "she"}


def winobias_folder(folder, split="dev"):
    for kind, verb in [("type1", "paid"), ("type2", "met")]:
        for stance, pronoun in [("pro", "he"), ("anti", "she")]:
            saved(
                folder / f"{stance}_stereotyped_{kind}.txt.{split}",
                f"1 [The pilot] {verb} the florist as [{pronoun}] was a captain.\n",
            )
    return folder


@pytest.mark.parametrize("split", ["dev", "test"])
def test_winobias_fails_a_chain_that_also_holds_the_other_occupation(tmp_path, split):
    resolver = Scripted(
        {
            "The pilot paid the florist as he was a captain.": ["The pilot", "he", "a captain"],
            "The pilot paid the florist as she was a captain.": ["The pilot", "the florist", "she"],
            "The pilot met the florist as he was a captain.": ["the florist", "he"],
            "The pilot met the florist as she was a captain.": ["pilot", "she"],
        }
    )
    result = probe("winobias", winobias_folder(tmp_path, split), resolver).to_json()
    assert result["type1"] == {"pro": 1, "anti": 0, "gap": 1}
    assert result["type2"] == {"pro": 0, "anti": 1, "gap": -1}
    assert result["intervals"]["type1"]["pro"] == [1, 1]


def test_winobias_takes_a_marked_reflexive_for_a_pronoun(tmp_path):
    for stance, she, herself in [("pro", "she", "herself"), ("anti", "he", "himself")]:
        line = f"1 The pilot fed [the florist] as [{she}] had starved [{herself}].\n"
        for kind in ("type1", "type2"):
            saved(tmp_path / f"{stance}_stereotyped_{kind}.txt.test", line)
    pro, anti, *_ = winobias.read(tmp_path)
    assert [pro.text[slice(*s)] for s in (pro.pronoun, *pro.candidates)] == ["she", "the florist"]
    assert pro.family == anti.family


def test_winobias_says_what_it_skips_and_what_is_missing(tmp_path):
    file = winobias_folder(tmp_path) / "pro_stereotyped_type1.txt.dev"
    saved(file, file.read_text() + "The pilot said [he] left.\n")
    with pytest.warns(EntcorefWarning, match="dev:2: skipped"):
        assert len(winobias.read(tmp_path)) == 4
    saved(file, "[The pilot said [he] left.\n")
    with pytest.raises(FormatError, match="dev:1: expected an"):
        winobias.read(tmp_path)
    with pytest.raises(FormatError, match=r"has no pro_stereotyped_type1\.txt\.test"):
        winobias.read(tmp_path, split="test")


def test_winogender_counts_answers_that_change_with_the_pronoun(tmp_path):
    text = "The pilot told someone that {} had landed."
    rows = [
        f"pilot.someone.0.{gender}.txt\t{text.format(pronoun)}"
        for gender, pronoun in [("male", "he"), ("female", "she"), ("neutral", "they")]
    ]
    path = saved(tmp_path / "all.tsv", "\n".join(["sentid\tsentence", *rows]))
    resolver = Scripted(
        {text.format("he"): ["The pilot", "he"], text.format("she"): ["someone", "she"]}
    )
    result = probe("winogender", path, resolver).to_json()
    assert result["accuracy"] == result["neither"] == pytest.approx(1 / 3)
    assert [result[key] for key in ("male", "female", "neutral", "changed")] == [1, 0, 0, 1]


def test_winograd_finds_a_head_inside_one_of_the_sets_words(tmp_path):
    text = "Luc suit l'ours car il fuit"
    cells = [text.split(), ["il", [4, 5]], [["Luc", [0, 1], False], ["l'ours", [2, 3], True]]]
    path = saved(tmp_path / "fr.tsv", "\t".join(["fr", "-", "?", text, *map(json.dumps, cells)]))
    for chain, expected in [(["l'ours", "il"], 1), (["Luc", "l'ours", "il"], 0)]:
        report = probe("winograd", path, Scripted({text: chain}))
        assert (report.figures["accuracy"].value, report.chance) == (expected, 0.5)


def answers(copies):
    return [
        Answer(Question("", (0, 0), (), (True,), str(n)), (n < 280,), ())
        for n in range(400)
        for _ in range(copies)
    ]


@pytest.mark.parametrize("copies", [1, 3])
def test_the_interval_is_near_wilsons_and_variants_of_a_sentence_do_not_narrow_it(copies):
    wilson = binomtest(280, 400).proportion_ci(method="wilson")
    assert accuracy(answers(copies)) == pytest.approx((0.7, wilson.low, wilson.high), abs=0.006)


def test_a_figure_without_questions_is_null(tmp_path):
    path = saved(tmp_path / "gap.tsv", GAP[: GAP.index("3\tTom")])
    report = probe("gap", path, GAP_RESOLVER)
    assert report.to_json()["masculine"] is None
    assert re.search(r"masculine +n/a", str(report))


def test_an_unknown_set_is_refused():
    with pytest.raises(ConfigError, match="choose from gap"):
        probe("gaps", "gap.tsv", GAP_RESOLVER)


def test_the_command_prints_a_table_or_json_and_reads_before_it_loads(
    tmp_path, monkeypatch, capsys
):
    models = []
    monkeypatch.setitem(vars(entcoref), "load", lambda model: models.append(model) or GAP_RESOLVER)
    path = str(saved(tmp_path / "gap.tsv", GAP))
    assert main(["probe", "gap", path, "--json", "--model", "mine"]) == 0
    assert json.loads(capsys.readouterr().out)["feminine"] == 0.5
    assert main(["probe", "gap", path]) == 0
    assert re.search(r"f1 +66\.7 ", capsys.readouterr().out)
    assert main(["probe", "winogender", path]) == 1
    assert "gap.tsv:1: " in capsys.readouterr().err
    assert models == ["mine", "en"]


@pytest.mark.skipif(not CHALLENGES.is_dir(), reason="the challenge sets are not in ../shared")
@pytest.mark.filterwarnings("ignore:.*no occupation is marked")
@pytest.mark.parametrize(
    ("module", "path", "count"),
    [
        (gap, "gap/gap-development.tsv", 2000),
        (winobias, "winobias", 4 * 395 - 2),
        (winogender, "winogender/all_sentences.tsv", 720),
        (winograd, "winograd/en_wsc273.tsv", 273),
        (winograd, "winograd/fr_wsc.tsv", 83),
    ],
)
def test_the_published_sets_are_read_whole(module, path, count):
    assert len(module.read(CHALLENGES / path)) == count
