"""The corpora of the CorefUD release, under the names that the recipes give them."""

import re

from entcoref.corpora.building.published import Converter, Files, Published
from entcoref.errors import CorpusError

_NEW_DOCUMENT = re.compile(r"^(?=# newdoc)", re.MULTILINE)
_LEGAL = re.compile(r"# newdoc.*(?:code.?civil|code.?procedure|convention|conv.?transport)", re.I)


def corpus(name: str, theirs: str, *splits: str) -> Converter:
    """Copies the splits of the corpus that the pattern `theirs` names in the release."""

    def convert(source: Published) -> Files:
        for split in splits:
            path = source.one(f"{theirs}-corefud-{split}.conllu")
            yield _path(name, split), source.content(path)
        yield f"corefud/{name}/LICENSE.txt", source.content(source.one(f"{path.parent}/LICENSE*"))

    return convert


def democrat(source: Published) -> Files:
    """Less the legal texts of its train split, which are `fr_legal`."""
    yield _path("fr_democrat", "train"), _democrat_train(source, legal=False)
    yield from corpus("fr_democrat", "fr_democrat", "dev")(source)


def legal(source: Published) -> Files:
    if not (documents := _democrat_train(source, legal=True)):
        raise CorpusError("no document of Democrat's train split has the id of a legal text")
    yield _path("fr_legal", "train"), documents


def _democrat_train(source: Published, legal: bool) -> str:
    documents = _NEW_DOCUMENT.split(source.text(source.one("fr_democrat-corefud-train.conllu")))
    return "".join(each for each in documents if bool(_LEGAL.match(each)) == legal)


def _path(name: str, split: str) -> str:
    return f"corefud/{name}/{name}-corefud-{split}.conllu"
