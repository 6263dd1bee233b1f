"""Mention detection by rule: the subtree of each noun and pronoun in the file's own parse."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import jax.numpy as jnp
import numpy as np
from flax import nnx
from jaxtyping import Array, Float

from entcoref.config import NetworkConfig, refuse_detector_options
from entcoref.detectors.base import Coverage, Detector
from entcoref.detectors.span import overt_spans
from entcoref.document import Syntax, Word
from entcoref.errors import NeedsParse
from entcoref.representation.mentions import CERTAIN, Spans
from entcoref.representation.words import Words

# Universal Dependencies makes a noun the head of its preposition, and a predicate noun that of its
# whole clause. Only these dependents are a part of the noun phrase itself.
INSIDE = {"det", "amod", "nmod", "nummod", "compound", "flat", "fixed", "acl", "clf", "goeswith"}
NO_MENTION = {"flat", "fixed", "goeswith", "expl", "reparandum"}


class ParseDetector(Detector):
    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        refuse_detector_options(config)

    def scores(self, words: Words) -> Float[Array, "places 1"]:
        return jnp.zeros((len(words.key), 1))

    def choose(
        self, scores: np.ndarray, threshold: float, words: Mapping[int, Word] | None = None
    ) -> Spans:
        if words is None:
            raise NeedsParse("the parse detector needs CoNLL-U with a parse, and cannot stream")
        require_parse(words.values(), "the parse detector")
        row = {index: number for number, index in enumerate(words)}
        syntax = [word.syntax or Syntax() for word in words.values()]
        children: dict[int, list[int]] = defaultdict(list)
        for number, each in enumerate(syntax):
            if each.parent in row:
                children[row[each.parent]].append(number)

        def extent(head: int, relations: set[str]) -> tuple[int, int]:
            waiting = [each for each in children[head] if _belongs(each, head, syntax, relations)]
            inside = {head}
            while waiting:
                if (each := waiting.pop()) not in inside:
                    inside.add(each)
                    waiting += children[each]
            solid = [each for each in inside if syntax[each].upos != "PUNCT"]
            return min(solid), max(solid)

        heads = {
            extent(head, relations): head
            for head, each in enumerate(syntax)
            if _refers(each)
            for relations in (INSIDE, INSIDE | {"conj"})  # *Ada*, and *Ada and Charles*
        }
        first, last = np.array(list(heads), int).reshape(-1, 2).T
        return overt_spans(first, last, CERTAIN, list(heads.values()))

    def zeros(self, scores: np.ndarray, given: bool) -> np.ndarray:
        """Every empty node of the parse is proposed, and none is added."""
        return np.full(len(scores), CERTAIN if given else -np.inf, np.float32)

    def complete(self, words: Words, spans: Spans) -> Spans:
        return spans._replace(last=jnp.where(spans.last < 0, spans.first, spans.last))

    def loss(self, words: Words, spans: Spans, coverage: Coverage) -> Float[Array, ""]:
        return jnp.zeros(())


def require_parse(words: Iterable[Word], reader: str) -> None:
    if not any(word.syntax and word.syntax.deprel != "_" for word in words):
        raise NeedsParse(f"{reader} needs CoNLL-U with a dependency parse, and this text has none")


def _refers(syntax: Syntax) -> bool:
    relation = syntax.deprel.partition(":")[0]
    if relation in NO_MENTION or "PronType=Rel" in syntax.feats or "PronType=Int" in syntax.feats:
        return False
    if syntax.upos in ("DET", "NUM"):  # *son* in French, *both*, *1843*
        return "Poss=Yes" in syntax.feats or relation in ("nsubj", "obj", "obl", "nmod")
    return syntax.upos in ("NOUN", "PROPN", "PRON")


def _belongs(child: int, head: int, syntax: list[Syntax], relations: set[str]) -> bool:
    relation = syntax[child].deprel.partition(":")[0]
    if relation == "case":  # the *'s* of *Ada's*
        return child > head and syntax[child].upos == "PART"
    return relation in relations and (relation != "conj" or _refers(syntax[child]))
