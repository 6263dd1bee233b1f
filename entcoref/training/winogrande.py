"""WinoGrande's sentences as Winograd schemas, where a pronoun can stand in the blank.

A row has a `sentence` with a `_`, two candidates `option1` and `option2`, and the `answer`, 1 or 2.
"""

import logging
import re
from pathlib import Path

from entcoref.corpora.winograd import Schema
from entcoref.document import Document, Mention
from entcoref.errors import TrainingError
from entcoref.formats.decoding import file_lines
from entcoref.formats.records import read_records
from entcoref.formats.source import Origin
from entcoref.text.lexicon.pronouns import HE, IT, SHE
from entcoref.text.segmenter import segment
from entcoref.training.gender import DETERMINERS, LISTED
from entcoref.training.gendered_words import NEVER_POSSESSED
from entcoref.training.variations.wordlists import ADVERBS, PLURAL_VERBS, PREPOSITIONS, is_past

log = logging.getLogger(__name__)
_BLANK = re.compile(r"(?P<article>\b[Tt]he +)?_ *(?P<owns>['’]s\b *)?(?=(?P<next>\w*))")


def read_winogrande(path: Path) -> list[Document]:
    """The rows that make a schema, each with the pronoun and its candidates marked."""
    documents, rows = [], 0
    for record in read_records(file_lines(path, "utf-8"), Origin(str(path))):
        sentence, *options = (
            record.expect(record.values.get(key), f'"{key}"', str)
            for key in ("sentence", "option1", "option2")
        )
        answer = str(record.values.get("answer"))
        if answer not in ("1", "2"):
            raise record.error('"answer" should be 1 or 2')
        rows += 1
        if schema := _schema(sentence, options, int(answer) - 1, f"winogrande-{rows}"):
            documents.append(schema.annotated())
    if not documents:
        raise TrainingError(f"{path} has no sentence whose blank a pronoun can fill")
    log.info("%s: a pronoun fits %d of %d sentences", path.name, len(documents), rows)
    return documents


def _schema(sentence: str, options: list[str], answer: int, id: str) -> Schema | None:
    """None unless both candidates come once, before the blank, and no like pronoun is unmarked."""
    blank = _BLANK.search(sentence)
    if not blank or not (pronoun := _pronoun(blank, options)):
        return None
    before = sentence[: blank.start()]
    written = pronoun.capitalize() if before.rstrip().endswith((".", "!", "?")) else pronoun
    document = segment(Document(f"{before}{written} {sentence[blank.end() :]}", id, language="en"))
    words = [word.text.lower() for word in document.words]
    at = sum(word.start < len(before) for word in document.words)
    if words[at] != pronoun or sum(w in (IT if pronoun == "it" else HE + SHE) for w in words) > 1:
        return None
    first, second = (_candidate(document, words, option.lower(), at) for option in options)
    if not (first and second):
        return None
    return Schema(document, document.mention([at], at), (first, second), answer)


def _pronoun(blank: re.Match[str], options: list[str]) -> str | None:
    """A pronoun that fits the blank and both candidates, so that only the sense decides."""
    following = blank["next"]
    is_verb = is_past(following) or following in ADVERBS or following in PLURAL_VERBS
    if blank["article"]:
        are_things = all(each.islower() and not each.endswith("s") for each in options)
        is_singular = following not in PLURAL_VERBS.values()
        return "it" if are_things and is_verb and is_singular and not blank["owns"] else None
    genders = {LISTED.get(option.lower()) for option in options} - {None}
    if len(genders) != 1 or not all(option.istitle() for option in options):
        return None
    subject, possessive = ("she", "her") if True in genders else ("he", "his")
    if blank["owns"]:
        return possessive
    is_object = blank.string[: blank.start()].rstrip().rpartition(" ")[2] in PREPOSITIONS
    return subject if is_verb and not is_object else None


def _candidate(document: Document, words: list[str], option: str, stop: int) -> Mention | None:
    """A name, or a noun with its determiner if that is the whole phrase."""
    if words.count(option) != 1 or (at := words.index(option)) >= stop:
        return None
    if words[stop] != "it":
        return document.mention([at], at)
    after = words[at + 1]
    ends = after in NEVER_POSSESSED or after in PLURAL_VERBS or is_past(after) or after in ",.;"
    is_whole = at and words[at - 1] in DETERMINERS and ends and after != "of"
    return document.mention([at - 1, at], at) if is_whole else None
