"""The rows of a CoNLL-U document apart from coreference: those that were read, or new ones."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from entcoref.document import Document, Sentence, Word
from entcoref.formats.conllu.reader import Block, ConlluSource


def is_added(word: Word) -> bool:
    """Whether this is an empty node that no file has given an ID."""
    return word.empty and word.id is None


def has_graph(words: Sequence[Word]) -> bool:
    """Whether these words are in an enhanced graph, as an empty node must be."""
    return any(word.empty or (word.syntax and word.syntax.deps) for word in words)


def with_graph(block: Block) -> Block:
    """A sentence whose tree is also its enhanced graph, where DEPS was empty."""
    rows = [row.split("\t") for row in block.rows]
    for cells in rows:
        if cells[8] == "_" and "_" not in cells[6:8]:
            cells[8] = f"{cells[6]}:{cells[7]}"
    return Block(block.comments, ["\t".join(cells) for cells in rows])


def with_added_nodes(document: Document, source: ConlluSource) -> Iterator[Block]:
    """The sentences that were read, with a row for each empty node that has been added since."""
    sentences = iter(document.sentences)
    for block in source.blocks:
        if block.rows:
            sentence = next(sentences)
            if any(map(is_added, document.words[sentence.first : sentence.stop])):
                block = Block(block.comments, _insert(block.rows, document.words, sentence))
        yield block


def _insert(rows: list[str], words: Sequence[Word], sentence: Sentence) -> list[str]:
    ids = _ids(words, sentence)
    # An added node pushes on the empty nodes behind it, which DEPS may name.
    renamed = {words[index].id: name for index, name in ids.items() if index is not None}
    old_rows = (row.split("\t") for row in rows)
    result = []
    for index in range(sentence.first, sentence.stop):
        if is_added(words[index]):
            result.append(_row(words[index], ids[index], ids))
            continue
        while "-" in (cells := next(old_rows))[0]:
            result.append("\t".join(cells))
        edges = (edge.partition(":") for edge in cells[8].split("|"))
        cells[0] = ids[index]
        cells[8] = "|".join(renamed.get(head, head) + colon + rest for head, colon, rest in edges)
        result.append("\t".join(cells))
    return result


def new_blocks(document: Document, name: str) -> Iterator[Block]:
    """Sentences for a document from another format. `name` is unique in the file."""
    words = document.words
    overt = [index for index, word in enumerate(words) if not word.empty]
    touching = {a for a, b in pairwise(overt) if words[a].end == words[b].start}
    comments = [f"# newdoc id = {_one_line(document.id)}"]
    if document.genre:
        comments.append(f"# meta::genre = {_one_line(document.genre)}")
    for number, sentence in enumerate(document.sentences, 1):
        if sentence.new_paragraph:
            comments.append("# newpar")
        rows, text = _new_rows(document, sentence, touching)
        comments.append(f"# sent_id = {name}-{number}")
        if sentence.speaker:
            comments.append(f"# speaker = {_one_line(sentence.speaker)}")
        yield Block([*comments, f"# text = {text}"], rows)
        comments = []


def _new_rows(document: Document, sentence: Sentence, touching: set[int]) -> tuple[list[str], str]:
    words, indices = document.words, range(sentence.first, sentence.stop)
    ids = _ids(words, sentence)
    token_rows: dict[int, str] = {}  # of multiword tokens, by their first word
    unspaced, pieces = set(), []
    overt = (index for index in indices if not words[index].empty)
    for (start, end), group in groupby(overt, lambda index: (words[index].start, words[index].end)):
        members = list(group)
        first, last = members[0], members[-1]
        form = _one_line(words[first].text if first == last else document.text[start:end])
        pieces.append(form if last in touching else f"{form} ")
        if first != last:
            misc = "SpaceAfter=No" if last in touching else "_"
            token_rows[first] = "\t".join([f"{ids[first]}-{ids[last]}", form, *"_" * 7, misc])
        elif last in touching:
            unspaced.add(last)
    rows = []
    for index in indices:
        if index in token_rows:
            rows.append(token_rows[index])
        rows.append(_row(words[index], ids[index], ids, unspaced=index in unspaced))
    return rows, "".join(pieces).rstrip()


def _ids(words: Sequence[Word], sentence: Sentence) -> dict[int | None, str]:
    ids: dict[int | None, str] = {None: "0"}
    whole = fraction = 0
    for index in range(sentence.first, sentence.stop):
        whole, fraction = (whole, fraction + 1) if words[index].empty else (whole + 1, 0)
        ids[index] = f"{whole}.{fraction}" if fraction else str(whole)
    return ids


def _row(word: Word, name: str, ids: dict[int | None, str], unspaced: bool = False) -> str:
    # CoNLL-U requires a tag and a tree, so without a parse every word hangs from the first.
    lemma, upos, feats, edges = "_", "X", "_", []
    head, deprel = ("0", "root") if name == "1" else ("1", "dep")
    if syntax := word.syntax:
        lemma, upos, feats = syntax.lemma, syntax.upos, syntax.feats
        if syntax.deprel != "_":
            head, deprel = ids.get(syntax.parent, "0"), syntax.deprel
        edges = [f"{ids[at]}:{relation}" for at, relation in syntax.deps if at in ids]
    # Empty nodes need an enhanced graph, and a file has one for every sentence or for none.
    deps = "|".join(edges) or f"{head}:{deprel}"
    if word.empty:
        head = deprel = "_"
    misc = "SpaceAfter=No" if unspaced else "_"
    return "\t".join(
        [name, _one_line(word.text), lemma, upos, "_", feats, head, deprel, deps, misc]
    )


def _one_line(text: str) -> str:
    """CoNLL-U is in Unicode's composed form, without tabs or line breaks in a value."""
    return unicodedata.normalize("NFC", " ".join(text.replace("\0", " ").split())) or "_"
