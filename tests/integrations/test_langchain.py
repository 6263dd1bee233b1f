import pytest

import entcoref

splitters = pytest.importorskip("langchain_text_splitters")

from langchain_core.documents import Document  # noqa: E402
from langchain_core.embeddings import DeterministicFakeEmbedding  # noqa: E402
from langchain_core.vectorstores import InMemoryVectorStore  # noqa: E402

from entcoref.integrations.langchain import CorefSplitter  # noqa: E402


def cited(piece, text):
    return text[piece.metadata["start_index"] : piece.metadata["end_index"]]


def test_by_default_the_pieces_are_our_passages(story, resolver):
    source = Document(story, metadata={"tags": ["a"]})
    first, second = CorefSplitter(resolver=resolver).transform_documents([source, Document("")])
    assert first.metadata == {"tags": ["a"], "start_index": 0, "end_index": 43, "headings": "Boats"}
    assert second.metadata["headings"] == "Boats > Sale"
    assert first.metadata["tags"] is not source.metadata["tags"]
    assert source == Document(story, metadata={"tags": ["a"]})


def test_the_same_words_in_two_places_get_their_own_names_and_offsets(story, resolver):
    inner = splitters.CharacterTextSplitter(chunk_size=1, chunk_overlap=0)
    pieces = CorefSplitter(inner, resolver).split_documents([Document(story)])
    found = [(each.page_content, each.metadata["start_index"]) for each in pieces]
    assert found[2] == ("Ida Roy agreed.", story.index("She"))
    assert found[5] == ("Eva Lund agreed.", story.rindex("She"))


@pytest.mark.parametrize("size", range(3, 9))
def test_a_splitters_budget_and_overlap_decide_the_cuts(story, resolver, size):
    inner = splitters.RecursiveCharacterTextSplitter(
        chunk_size=size, chunk_overlap=2, length_function=lambda text: len(text.split())
    )
    pieces = CorefSplitter(inner, resolver).split_documents([Document(story)])
    assert [cited(each, story) for each in pieces] == inner.split_text(story)
    assert not any(each.page_content.startswith("She") for each in pieces)


def test_a_splitter_by_headings_keeps_its_metadata(story, resolver):
    inner = splitters.MarkdownHeaderTextSplitter([("#", "page"), ("##", "section")])
    _, piece = CorefSplitter(inner, resolver).create_documents([story], [{"headings": "mine"}])
    assert cited(piece, story) == story[story.index("Eva") :]
    assert (
        piece.metadata.items() >= {"page": "Boats", "section": "Sale", "headings": "mine"}.items()
    )


def test_a_piece_that_is_not_in_the_text_is_kept_with_a_warning(resolver):
    inner = splitters.CharacterTextSplitter(";", chunk_size=99, chunk_overlap=0)
    with pytest.warns(entcoref.EntcorefWarning, match="no offsets"):
        [piece] = CorefSplitter(inner, resolver).create_documents(["She;;left"])
    assert (piece.page_content, piece.metadata["start_index"]) == ("She;left", -1)


def test_a_models_passage_is_found_in_a_store_and_cites_the_original(note_model, monkeypatch):
    resolver, text = (
        entcoref.load(note_model),
        "Ada wrote to Tom. She thanked him. He answered her.",
    )
    monkeypatch.setattr(entcoref, "load", lambda: resolver, raising=False)
    inner = splitters.RecursiveCharacterTextSplitter(chunk_size=18, chunk_overlap=0)
    pieces = CorefSplitter(inner, threshold=0).split_documents([Document(text)])
    store = InMemoryVectorStore.from_documents(pieces, DeterministicFakeEmbedding(size=16))
    [found] = store.similarity_search("Ada thanked Tom.", k=1)
    assert (found.page_content, cited(found, text)) == ("Ada thanked Tom.", "She thanked him.")


@pytest.mark.parametrize("name", ["splitter", "resolver"])
def test_an_argument_of_the_wrong_kind_is_refused(name):
    with pytest.raises(entcoref.EntcorefError, match=f"{name} is .*, not 'en'"):
        CorefSplitter(**{name: "en"})
