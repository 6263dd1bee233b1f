"""Outside English, only the pronouns that a name can replace with no other change."""

import re
from collections.abc import Iterator, Mapping, Sequence

from entcoref.errors import warn
from entcoref.names import naming
from entcoref.rewriting.edit import Edit
from entcoref.rewriting.wording import Reference, Wording
from entcoref.text.lexicon import listed
from entcoref.text.lexicon.pronouns import spelling

_UNSAFE_BEFORE = re.compile(r"[-'’]\s*$")  # dit-il, qu'il
_UNSAFE_AFTER = re.compile(r"-|\s+mism[oa]s?\b")  # elle-même, él mismo
_CONTRACTS = re.compile(r"(?:Le|Les|El)\s|Le$")  # with a preposition before it


class OtherLanguage:
    def __init__(
        self, wording: Wording, threshold: float, known: Mapping[int, str], language: str | None
    ) -> None:
        self._wording, self._threshold = wording, threshold
        self._safe = listed("replaceable", language=language or "")
        done = "only subject pronouns were replaced, by names"
        warn(
            f"{wording.document.id}: rewriting knows the grammar of English only; "
            + (done if self._safe else "the text was left as it is")
        )
        self._names = {
            key: name
            for key, chain in wording.chains.items()
            if _fits(name := known.get(chain[0].entity.id) or self._name(chain))
        }

    def pronouns(self, sentences: Sequence[range]) -> Iterator[Edit]:
        for sentence in sentences:
            yield from filter(None, map(self._edit, self._wording.references_in(sentence)))

    def standalone(self, sentences: Sequence[range], whole_turns: bool) -> Iterator[Edit]:
        named: set[int] = set()
        for sentence in sentences:
            references = self._wording.references_in(sentence)
            named.update(each.key for each in references if each.form == "name")
            for each in references:
                if each.key not in named and (edit := self._edit(each)):
                    named.add(each.key)
                    yield edit

    def _name(self, chain: list[Reference]) -> str:
        # The first mention belongs by definition: its score says only that it is the first.
        sure = [chain[0], *(each for each in chain[1:] if each.score >= self._threshold)]
        names = [each.mention for each in sure if each.form == "name"]
        return " ".join(naming.wording(naming.representative(names)).split()) if names else ""

    def _edit(self, reference: Reference) -> Edit | None:
        text, mention = self._wording.document.text, reference.mention
        start, end = mention.start, mention.end
        if (
            reference.key in self._names
            and mention.text[:1] != "-"
            and spelling(mention.text) in self._safe
            and reference.score >= self._threshold
            and not _UNSAFE_BEFORE.search(text, max(start - 2, 0), start)
            and not _UNSAFE_AFTER.match(text, end)
        ):
            return Edit(start, end, self._names[reference.key], reference.entity, reference.score)
        return None


def _fits(name: str) -> bool:
    is_short = 0 < len(name.split()) <= naming.SHORT and "," not in name
    return is_short and name[0].isupper() and not _CONTRACTS.match(name)
