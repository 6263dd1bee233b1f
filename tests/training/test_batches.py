import copy
from collections import Counter

import jax
import numpy as np
import pytest

from entcoref import write
from entcoref.encoder.config import EncoderConfig
from entcoref.encoder.params import open_pretrained
from entcoref.encoder.windows import Rows
from entcoref.errors import ConfigError, TrainingError
from entcoref.representation.mentions import UNKNOWN
from entcoref.training.batches import Cursor, Sampler
from entcoref.training.config import (
    CorpusConfig,
    DataConfig,
    RunConfig,
    TrainConfig,
    VariationConfig,
)
from entcoref.training.examples import examples_of
from entcoref.training.sources import Source, open_sources

ENCODER = EncoderConfig("random", window=64, context=8)
PRETRAINED = open_pretrained(ENCODER)
STYLES = ("neutral", "a", "b")


def source(name, documents, singletons=True, **settings):
    words = sum(len(each.words) for each in documents)
    config = CorpusConfig(**settings)
    return Source(name, config, documents.__getitem__, len(documents), words, singletons)


def sampler(*sources, cursor=None, seed=0, room=32, carry=0, **data):
    train = TrainConfig(rows=2, mentions_per_row=room, carry=carry)
    config = RunConfig(seed=seed, encoder=ENCODER, data=DataConfig(**data), train=train)
    return Sampler(config, sources, PRETRAINED, STYLES, True, cursor or Cursor())


def same(one, other):
    return all(map(np.array_equal, jax.tree.leaves(one), jax.tree.leaves(other)))


def test_a_long_document_is_trained_on_whole(bracketed):
    long = bracketed("[ada Ada ] thanked [charles him ] twice .\n" * 200)
    pieces, words, mentions = sampler(source("a", [long])), [], 0
    while len(words) < 1000:
        piece = pieces.piece()
        words += piece.rows.word[piece.rows.key != 0].tolist()
        mentions += int((piece.spans.valid & (piece.gold.document == 0)).sum())
    assert sorted(words[:1000]) == list(range(1000))
    assert mentions == 400


def test_a_mention_whose_antecedents_lie_in_an_earlier_piece_is_not_scored(bracketed):
    pieces = sampler(source("a", [bracketed("[ada Ada ] thanked [charles him ] twice .\n" * 200)]))
    assert pieces.piece().gold.scored[:4].tolist() == [True, True, True, True]
    assert pieces.piece().gold.scored[:4].tolist() == [False, False, True, True]


def test_carried_mentions_are_the_antecedents_of_the_next_piece(bracketed):
    lines = (f"[ada Ada ] thanked [n{number} someone ] .\n" for number in range(200))
    long = source("a", [bracketed("".join(lines))])
    pieces = sampler(long, carry=3, mistakes=0, drop_rare_entities=0)
    first, second = pieces.piece(), pieces.piece()
    assert not first.linked[:3].any()
    assert first.keep.tolist() == np.flatnonzero(first.gold.entity == 0)[-3:].tolist()
    assert second.gold.entity[:4].tolist() == [0] * 4
    assert second.gold.previous[:4].tolist() == [-1, 0, 1, 2]
    assert second.gold.scored[:4].tolist() == [False, False, False, True]


@pytest.mark.parametrize(("weight", "share"), [(1, 1 / 5), (4, 1 / 2)])
def test_corpora_are_sampled_by_the_square_root_of_their_size(bracketed, weight, share):
    line = "[ada Ada ] left at dawn .\n"
    small = source("a", [bracketed(line)] * 4, weight=weight)  # 20 words
    large = source("b", [bracketed(line * 2)] * 32)  # 320 words, in longer documents
    pieces, words = sampler(small, large), Counter()
    for _ in range(150):
        rows = pieces.piece().rows
        words.update(rows.style[rows.key != 0].tolist())
    assert words[1] / words.total() == pytest.approx(share, abs=0.03)


def test_every_document_is_seen_before_any_is_seen_again(bracketed):
    documents = [bracketed(f"[a Ada{number} ] " + "la " * 50) for number in range(10)]
    pieces = sampler(source("a", documents))
    firsts = [key for _ in range(10) for key in pieces.piece().rows.key[:, 1].tolist()]
    assert len(set(firsts[:10])) == len(set(firsts[10:])) == 10
    assert firsts[:10] != firsts[10:]


def test_the_seed_and_the_cursor_decide_every_later_piece(tales):
    def start(**settings):
        return sampler(source("a", list(tales.values())), swap_gender=0.5, **settings)

    first = start()
    for _ in range(8):
        resumed, reseeded = (start(cursor=copy.deepcopy(first.cursor), seed=n) for n in (0, 1))
        piece = first.piece()
        assert same(piece, resumed.piece())
    assert not same(piece, reseeded.piece())


def test_a_simulated_history_stays_within_its_document_and_looks_back(tales):
    pieces, mistakes = (
        sampler(source("a", list(tales.values())), mistakes=0.3, drop_rare_entities=0.5),
        0,
    )
    for _ in range(30):
        piece = pieces.piece()
        gold, later = piece.gold, np.flatnonzero(piece.gold.previous != UNKNOWN)
        before = gold.previous[later]
        assert (before < later).all()
        assert len(set(before)) == len(before)
        assert piece.linked[before].all()
        assert (gold.document[before] == gold.document[later]).all()
        assert (gold.slot_entity[before] == gold.slot_entity[later]).all()
        mistakes += (gold.slot_entity != gold.entity).sum()
    assert mistakes


@pytest.mark.parametrize(
    ("settings", "neutral", "complete"),
    [
        ({}, 1, True),
        ({"partial": True}, 0, False),
        ({"singletons": False}, 0, True),  # its own style leaves singletons out
        ({"singletons": False}, 1, True),  # and so does the neutral one, if no corpus has them
    ],
)
def test_a_corpus_trains_only_what_it_labels(tales, settings, neutral, complete):
    piece = sampler(source("a", [tales["notes"]], **settings), neutral=neutral).piece()
    assert set(piece.coverage.complete[piece.rows.key.ravel() != 0]) == {complete}


def test_a_corpus_without_singletons_teaches_none_away_in_a_style_that_has_them(tales):
    without = source("a", [tales["notes"]], singletons=False)
    seldom = source("b", [tales["twins"]], weight=1e-9)
    piece = sampler(without, seldom, neutral=1).piece()
    assert not piece.coverage.complete.any()


def test_whether_a_corpus_marks_singletons_is_read_from_it(corpus_folder):
    sources = open_sources(DataConfig(), str(corpus_folder))
    assert {each.name: each.singletons for each in sources} == {"en_plain": False, "en_tales": True}


def test_a_config_may_say_that_a_corpus_leaves_mentions_unmarked(corpus_folder):
    config = DataConfig(("en_tales",), {"en_tales": CorpusConfig(singletons=False)})
    assert not open_sources(config, str(corpus_folder))[0].singletons


def test_long_documents_are_cut_into_pieces_that_lose_no_mention(bracketed, tmp_path):
    long = bracketed("[ada Ada ] thanked [charles him ] twice .\n" * 70)
    write([long], tmp_path / "en_long-train.jsonl")
    config = DataConfig(corpus={"en_long": CorpusConfig(piece_words=100)})
    (cut,) = open_sources(config, str(tmp_path))
    pieces = [cut.document(index) for index in range(cut.count)]
    assert [len(each.words) for each in pieces] == [100, 100, 100, 50]
    assert sum(len(entity.mentions) for each in pieces for entity in each.entities) == 140


@pytest.mark.parametrize(("dropped", "speakers"), [(0, 2), (1, 0)])
def test_speakers_are_used_unless_they_are_dropped(tales, dropped, speakers):
    piece = sampler(source("a", [tales["talk"]]), drop_speakers=dropped).piece()
    assert len(set(piece.rows.speaker.ravel()) - {0}) == speakers


def test_a_window_with_too_many_mentions_is_refused_and_not_cut(bracketed):
    with pytest.raises(TrainingError, match=r"has 20 mentions; raise train\.mentions_per_row"):
        sampler(source("a", [bracketed("[ada Ada ] " * 20)]), room=8).piece()


def test_head_words_give_a_head_to_a_span_without_one(bracketed, without_heads):
    document = without_heads(bracketed("[a Mr. Babbage ] saw [b the boat ]"))
    (example,) = examples_of(document, PRETRAINED, head_words=["Mr."])
    assert example.spans.head.tolist() == [0, UNKNOWN]


def test_an_empty_node_is_labelled_as_a_mention_or_as_none(bracketed):
    (example,) = examples_of(bracketed("[a Ø ] left and Ø rained"), PRETRAINED)
    assert example.empty.tolist() == [1, UNKNOWN, 0]


def test_excerpts_are_short_texts_of_their_own_in_the_style_of_their_corpus(bracketed):
    whole = source(
        "a", [bracketed("[ada Ada ] thanked [charles him ] twice .\n" * 200)], excerpts=1
    )
    short = whole.excerpts()
    drawn = [short.examples(index, False, True, PRETRAINED) for index in range(short.count)]
    assert short.style == "a"
    assert {len(example.entity) for (example,) in drawn} == {2, 4, 6}
    assert all(example.opens[:2].all() and not example.opens[2:].any() for (example,) in drawn)


def test_each_mention_of_a_pair_points_at_the_same_one_in_the_other_gender(bracketed):
    schemas = source(
        "a", [bracketed("[a Tom ] paid [b Bo ] , as [a he ] must .")], counterfactuals=1
    )
    pieces, whole, cut = sampler(schemas.counterfactuals("b"), room=8), 0, 0
    for _ in range(6):
        piece = pieces.piece()
        gold, keys = piece.gold, piece.rows.key.ravel()[piece.spans.head]
        assert gold.scored[piece.spans.valid].all()
        assert gold.previous[:6].tolist() == [-1, -1, 0, -1, -1, 3]
        # The _ paid the _ , as he must .
        known = piece.coverage.complete[piece.rows.key.ravel() != 0].reshape(-1, 10)
        assert (known == [True] * 8 + [False] * 2).all()
        assert set(piece.rows.style[piece.rows.key != 0]) == {STYLES.index("b")}
        (paired,) = np.nonzero(gold.counterfactual != UNKNOWN)
        counterfactual = gold.counterfactual[paired]
        assert gold.counterfactual[counterfactual].tolist() == paired.tolist()
        assert (gold.document[counterfactual] != gold.document[paired]).all()
        assert (keys[counterfactual] == keys[paired]).tolist() == [True, True, False] * (
            len(paired) // 3
        )
        whole, cut = whole + len(paired), cut + piece.spans.valid.sum() - len(paired)
    assert (whole, cut) == (72, 18)  # a piece has room for five sentences


def test_a_corpus_without_schemas_has_no_counterfactuals(tales):
    with pytest.raises(ConfigError, match="counterfactuals needs single sentences"):
        source("a", list(tales.values()), counterfactuals=1).counterfactuals(None)


def test_a_varied_document_has_so_many_versions_and_the_same_in_every_run(bracketed):
    def texts(seed):
        tale = bracketed("Bo: [a Mary Quill ] lost [a her ] hat .")
        corpus = source("a", [tale], vary=VariationConfig(versions=3, names=1))
        pieces = sampler(corpus, seed=seed, swap_gender=0.5, drop_speakers=0.5)
        rows = [pieces.piece().rows for _ in range(5)]
        return {
            tuple(each.ids[each.segment == segment])
            for each in rows
            for segment in range(1, each.segment.max() + 1)
        }

    assert len(texts(0)) == 3
    assert texts(0) == texts(1)


def test_a_label_that_stands_for_no_one_is_no_speaker(bracketed):
    mail = bracketed("Header: [a Ada ] wrote\nAda: [a I ] agree")
    (example,) = source("a", [mail], non_speakers=("Header",)).examples(0, False, True, PRETRAINED)
    speakers = Rows(*example.window.table).speaker[example.window.starts]
    assert (speakers != 0).tolist() == [False, False, True, True]
