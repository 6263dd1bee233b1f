"""Whether a text shows who *I* and *you* are. A link to some name nearby does not."""

from bisect import bisect_right

from entcoref.rewriting.labels import Label, speaker_label
from entcoref.rewriting.wording import NOUNS, Reference, Wording
from entcoref.text.lexicon import word_lists

_GREETINGS = word_lists("en", "cues")["greetings"]


class Speakers:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        self._quotations = sorted(wording.document.quotations, key=lambda each: each.start)
        self._people: dict[str, set[int]] = {}  # the entities of each of the layout's people
        for label in wording.labels:
            words = range(wording.index(label.start), wording.index(label.end))
            nouns = (each.key for each in wording.references_in(words) if each.form in NOUNS)
            self._people.setdefault(label.person, set()).update(nouns)
        self._greeted = {
            each.key
            for each in wording.references
            if each.form == "name" and each.at and wording.spellings[each.at - 1] in _GREETINGS
            if self._begins_line(each.at - 1)
        }
        self._is_dialogue = len({turn for turn, _ in wording.voices if turn}) == 2

    def is_known(self, pronoun: Reference) -> bool:
        """By a quotation, by the layout, or by a greeting."""
        if pronoun.form == "we":  # an organisation speaks with no sign of it
            return self._wording.is_organization(pronoun)
        quoted, passage = self._wording.voices[pronoun.at][1], self._wording.passage(pronoun.at)
        start = pronoun.mention.start
        count = bisect_right(self._quotations, start, key=lambda each: each.start)
        if count and start < (quotation := self._quotations[count - 1]).end:
            return pronoun.entity is (
                quotation.speaker if pronoun.form == "i" else quotation.addressee
            )
        if quoted:
            return not self._quotations  # where none was looked for, the link is all there is
        is_author = pronoun.key in self._people.get(passage.author, ())
        if pronoun.form == "i":
            return is_author
        if passage.addressee is not None and pronoun.key in self._people.get(passage.addressee, ()):
            return True
        # Among three people, *you* may be either of the others, or both.
        answers = self._is_dialogue and passage.kind != "message" and not is_author
        return answers or pronoun.key in self._greeted

    def given(self, chain: list[Reference]) -> dict[Reference, Label]:
        """Names for a chain's *I* and *you*, where the input said who speaks each sentence."""
        voices, speakers = self._wording.voices, self._wording.speakers
        spoken = [each for each in chain if speakers[each.at] and not voices[each.at][1]]
        names = {speakers[each.at]: each for each in spoken if each.form == "i"}
        labels = {
            name: label._replace(sources=(each.mention,))
            for name, each in names.items()
            if name and (label := speaker_label(name))
        }
        found = {}
        for each in spoken:
            own = speakers[each.at]
            if each.form == "i" and own in labels:
                found[each] = labels[own]
            elif each.form == "you" and self._is_dialogue and len(labels) == 1 and own not in names:
                [found[each]] = labels.values()
        return found

    def _begins_line(self, index: int) -> bool:
        words = self._wording.words
        return (
            not index
            or "\n" in self._wording.document.text[words[index - 1].end : words[index].start]
        )
