"""Finding each key document's response, and checking that the two are of the same text."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from entcoref.document import Document
from entcoref.errors import ScoreError, warn

Documents = Document | Iterable[Document]


def pair_documents(key: Documents, response: Documents) -> list[tuple[Document, Document]]:
    """Pair documents by id where both sides have the same ids, and otherwise in their order."""
    keys, responses = _listed(key, "key"), _listed(response, "response")
    if not keys:
        raise ScoreError("the key has no documents")
    if len(keys) != len(responses):
        raise ScoreError(_miscount(keys, responses))
    by_id = {document.id: document for document in responses}
    if len(by_id) == len(keys) and by_id.keys() == {document.id for document in keys}:
        responses = [by_id[document.id] for document in keys]
    pairs = list(zip(keys, responses, strict=True))
    respelt = []
    for ours, theirs in pairs:
        if ours.words and theirs.words:
            respelt += [(ours, theirs, k, r) for k, r in _compare_words(ours, theirs)]
        else:
            _compare_texts(ours, theirs)
    if respelt:
        count = "1 word is" if len(respelt) == 1 else f"{len(respelt)} words are"
        warn(f"{count} spelt differently; the first: {_difference(*respelt[0])}")
    return pairs


def _listed(documents: Documents, side: str) -> list[Document]:
    listed = list(documents) if isinstance(documents, Iterable) else [documents]
    if not all(isinstance(document, Document) for document in listed):
        raise ScoreError(f"the {side} must be documents; entcoref.read(path) gives those of a file")
    return listed


def _miscount(keys: Sequence[Document], responses: Sequence[Document]) -> str:
    message = f"the number of documents is {len(keys)} in the key, {len(responses)} in the response"
    more, fewer, side = (
        (keys, responses, "response") if len(keys) > len(responses) else (responses, keys, "key")
    )
    present = {document.id for document in fewer}
    absent = [document.id for document in more if document.id not in present]
    return f"{message}; the {side} lacks {_quoted(absent[0])}" if absent else message


def _compare_words(key: Document, response: Document) -> list[tuple[int, int]]:
    """The indices of the words that are spelt differently. Empty nodes may differ freely."""
    ours = [index for index, word in enumerate(key.words) if not word.empty]
    theirs = [index for index, word in enumerate(response.words) if not word.empty]
    pairs = zip(ours, theirs, strict=False)
    differing = [(k, r) for k, r in pairs if key.words[k].text != response.words[r].text]
    if len(ours) == len(theirs):
        return differing
    if differing:
        where = f"they part at {_difference(key, response, *differing[0])}"
    elif len(ours) > len(theirs):
        where = f"the response ends before {_locate(key, ours[len(theirs)])}"
    else:
        where = f"the key ends before {_locate(response, theirs[len(ours)])}"
    raise ScoreError(
        f"the number of words is {len(ours)} in the key, {len(theirs)} in the response; {where}"
    )


def _compare_texts(key: Document, response: Document) -> None:
    ours, theirs = "".join(key.text.split()), "".join(response.text.split())
    if ours != theirs:
        same = next(n for n, (a, b) in enumerate(zip_longest(ours, theirs)) if a != b)
        visible = [index for index, each in enumerate(key.text) if not each.isspace()]
        offset = visible[same] if same < len(visible) else len(key.text)
        raise ScoreError(
            f"document {_quoted(key.id)}: the texts part at character {offset} of the key, which "
            f"has {ours[same : same + 20]!r} where the response has {theirs[same : same + 20]!r}"
        )


def _difference(key: Document, response: Document, k: int, r: int) -> str:
    ours, theirs = _quoted(key.words[k].text), _quoted(response.words[r].text)
    return f"{_locate(key, k)}, {ours} in the key and {theirs} in the response"


def _locate(document: Document, index: int) -> str:
    for number, sentence in enumerate(document.sentences, 1):
        if index < sentence.stop:
            word = document.words[index].id or index - sentence.first + 1
            return f"document {_quoted(document.id)}, sentence {sentence.id or number}, word {word}"
    return f"document {_quoted(document.id)}, word {index + 1}"


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 80 else f"{text[:80]}…")
