"""From a document to its edits, in either mode and in any language."""

from collections.abc import Mapping, Sequence

from entcoref.document import Document
from entcoref.errors import ConfigError
from entcoref.rewriting.definitions import with_terms
from entcoref.rewriting.edit import THRESHOLD, Edit
from entcoref.rewriting.fuller import Antecedent
from entcoref.rewriting.other_languages import OtherLanguage
from entcoref.rewriting.replacing import English
from entcoref.rewriting.wording import Reference, Wording
from entcoref.text.languages import base_language, guess_language

MODES = "pronouns", "standalone"


def find_edits(
    document: Document,
    threshold: float = THRESHOLD,
    mode: str = "pronouns",
    *,
    known: Mapping[int, str] | None = None,
    participants: bool = True,
) -> list[Edit]:
    """The replacements that score `threshold` or more, in the order of the text.

    `known` names entities, by id, that were mentioned before this text began, as in a chat's
    earlier turns. Without `participants`, *I* and *you* stay in `standalone` too.
    """
    rewriter = Rewriter(document, threshold, mode, known or {}, participants)
    return [edit for each in rewriter.wording.sentences for edit in rewriter.edits([each])]


class Rewriter:
    def __init__(
        self,
        document: Document,
        threshold: float,
        mode: str,
        known: Mapping[int, str],
        participants: bool = True,
    ) -> None:
        if isinstance(threshold, str | None) or not 0 <= threshold <= 1:
            advice = f'; for the mode, write mode="{threshold}"' if threshold in MODES else ""
            raise ConfigError(
                f"the threshold is a probability, from 0 to 1, not {threshold!r}{advice}"
            )
        if mode not in MODES:
            raise ConfigError(f"the mode is {' or '.join(map(repr, MODES))}, not {mode!r}")
        language = base_language(document.language) or _language_of(document.text)
        self.wording: Wording = Wording(document, language)
        if language == "en":
            self.wording.references = with_terms(self.wording)
        self._standalone: bool = mode == "standalone"
        self._language: English | OtherLanguage = (
            English(self.wording, threshold, known, participants)
            if language == "en"
            else OtherLanguage(self.wording, threshold, known, language)
        )

    @property
    def options(self) -> Mapping[Reference, Sequence[Antecedent]]:
        """All the labels that were weighed for each English mention, to fit the weights on."""
        return self._language.antecedents.options if isinstance(self._language, English) else {}

    def edits(self, sentences: Sequence[range], *, whole_turns: bool = False) -> list[Edit]:
        """For one passage. With `whole_turns`, a speaker's label in it says who *I* is."""
        if self._standalone:
            found = self._language.standalone(sentences, whole_turns)
        else:
            found = self._language.pronouns(sentences)
        edits: list[Edit] = []
        for edit in sorted(found, key=lambda each: each.start):
            if not edits or edits[-1].end <= edit.start:
                edits.append(edit)
        return edits


def _language_of(text: str) -> str | None:
    sample = text[:100_000]
    latin = [letter < "\u0250" for letter in sample if letter.isalpha()]
    return (guess_language(sample.split()) or "en") if 2 * sum(latin) >= len(latin) else None
