import asyncio
import pickle

import pytest

import entcoref

core = pytest.importorskip("llama_index.core")

from llama_index.core import Document, node_parser  # noqa: E402
from llama_index.core.ingestion import IngestionPipeline  # noqa: E402
from llama_index.core.schema import ImageDocument, MetadataMode  # noqa: E402

from entcoref.integrations.llama_index import CorefNodeParser  # noqa: E402

NOTE = "Ada wrote to Tom. She thanked him. He answered her."


def cited(node, text):
    return text[node.start_char_idx : node.end_char_idx]


def by_words(size, overlap=0):
    return node_parser.SentenceSplitter(
        chunk_size=size, chunk_overlap=overlap, tokenizer=str.split, paragraph_separator="\n\n"
    )


def test_by_default_the_nodes_are_our_passages(story, resolver):
    source = Document(text=story, metadata={"url": "a.md"})
    parser = CorefNodeParser(resolver=resolver)
    first, second = asyncio.run(parser.aget_nodes_from_documents([source, Document(text="")]))
    assert [cited(each, story) for each in (first, second)] == [story[:43], story[45:]]
    assert second.metadata == {"url": "a.md", "headings": "Boats > Sale"}
    assert "Boats > Sale" in second.get_content(MetadataMode.EMBED)
    assert (second.ref_doc_id, second.prev_node) == (source.id_, first.as_related_node_info())
    assert source.metadata == {"url": "a.md"}


def test_a_node_that_now_reads_like_another_place_keeps_its_own_offsets(story, resolver):
    inner = node_parser.SentenceWindowNodeParser.from_defaults(lambda text: text.split("\n\n"))
    nodes = CorefNodeParser(inner, resolver)([Document(text=story)])
    found = [(each.text, each.start_char_idx) for each in nodes]
    assert found[2] == ("Ida Roy agreed.", story.index("She"))
    assert found[5] == ("Eva Lund agreed.", story.rindex("She"))
    assert nodes[2].metadata["original_text"] == "She agreed."
    assert nodes[1].next_node.hash == nodes[2].hash


@pytest.mark.parametrize(
    "make",
    [
        lambda: by_words(6, 3),
        lambda: node_parser.SentenceSplitter(chunk_size=9, chunk_overlap=4),
        lambda: node_parser.TokenTextSplitter(chunk_size=9, chunk_overlap=2),
        node_parser.MarkdownNodeParser,
    ],
)
def test_a_splitters_budget_and_overlap_decide_the_cuts(story, resolver, make):
    sources = [Document(text=story)]
    nodes = CorefNodeParser(make(), resolver).get_nodes_from_documents(sources)
    assert [cited(each, story) for each in nodes] == [each.text for each in make()(sources)]
    assert not any(each.text.startswith("She") for each in nodes)


def test_a_childs_offsets_count_from_the_start_of_the_document(story, resolver):
    levels = {"large": by_words(9), "small": by_words(3)}
    inner = node_parser.HierarchicalNodeParser.from_defaults(
        node_parser_ids=list(levels), node_parser_map=levels
    )
    nodes = CorefNodeParser(inner, resolver)([Document(text=story)])
    [leaf] = (each for each in node_parser.get_leaf_nodes(nodes) if "Eva Lund agreed" in each.text)
    assert leaf.start_char_idx <= story.rindex("She") < leaf.end_char_idx
    [parent] = (each for each in nodes if each.node_id == leaf.parent_node.node_id)
    assert leaf.as_related_node_info() in parent.child_nodes


def test_after_another_parser_the_offsets_are_still_the_documents(story, resolver):
    source = Document(text=story)
    node = CorefNodeParser(resolver=resolver)(node_parser.MarkdownNodeParser()([source]))[-1]
    assert (node.ref_doc_id, cited(node, story)) == (source.id_, story[45:])


def test_an_image_without_text_is_kept(resolver):
    [node] = CorefNodeParser(resolver=resolver)([ImageDocument(image="aGk=")])
    assert node.image == "aGk="


def test_a_pipeline_runs_a_model_and_caches_by_its_settings(note_model):
    def parser(size=6, threshold=0, **decoding):
        resolver = entcoref.load(note_model, **decoding)
        return CorefNodeParser(
            node_parser.SentenceSplitter(chunk_size=size, chunk_overlap=0),
            resolver,
            threshold=threshold,
        )

    pipeline = IngestionPipeline(transformations=[pickle.loads(pickle.dumps(parser()))])
    for _ in "new", "cached":
        node = pipeline.run(documents=[Document(text=NOTE)])[1]
        assert (node.text, cited(node, NOTE)) == ("Ada thanked Tom.", "She thanked him.")
    others = parser(), parser(), parser(size=5), parser(threshold=1), parser(slots=7)
    assert len({each.to_json() for each in others}) == 4


@pytest.mark.parametrize("name", ["splitter", "resolver"])
def test_an_argument_of_the_wrong_kind_is_refused(name):
    with pytest.raises(entcoref.EntcorefError, match=f"{name} is .*, not 'en'"):
        CorefNodeParser(**{name: "en"})
