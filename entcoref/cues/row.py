"""One window's row of items, as it is filled: what the words show of each mention."""

from collections.abc import Iterable, Iterator, Mapping

from entcoref.cues.cast import Role
from entcoref.cues.forms import Forms, name_of_label
from entcoref.cues.inversion import has_unmarked_speech
from entcoref.cues.items import NOTHING, Item, Sort, Voice
from entcoref.cues.scene import Phrase, Scene
from entcoref.names.gender import stated_gender
from entcoref.names.people import Name, name_in, noun_gender
from entcoref.text.layout.passages import unknown
from entcoref.text.lexicon import listed
from entcoref.text.lexicon.pronouns import gender_sign, spelling
from entcoref.text.lexicon.titles import TITLES

NARRATOR = unknown(0)  # the label of the text's own author
_SUFFIX = {"masculine": "_m", "feminine": "_f"}
_VOICE_MARKS = (), ("in_turn",), ("in_quotation",), ("in_inner",)


class Row:
    """In a scene without a language, mentions get no cues but a cast's."""

    def __init__(
        self, scene: Scene, first_word: int, forms: Forms, roles: Mapping[int, Role]
    ) -> None:
        """`roles` has, by their numbers, the mentions that a cast has decided."""
        self.items: list[Item] = []
        self.roles = dict(roles)
        self.base = Voice.NARRATION  # the voice outside quotations
        self._scene, self._first_word, self._forms = scene, first_word, forms
        self._language = scene.language
        self._places: dict[int, int] = {}  # of the mentions that are in the row
        self._subjects = scene.subjects() if scene.has_cues else set()
        self._has_narrator = not has_unmarked_speech(scene)
        self._named: Phrase | None = None  # the latest name

    def has(self, phrase: Phrase) -> bool:
        return phrase.number in self._places

    def around(self, voice: Voice) -> Voice:
        """The voice in which a quotation of this voice is quoted."""
        return Voice.QUOTATION if voice == Voice.INNER else self.base

    def mention(
        self, phrase: Phrase, voice: Voice, marks: Iterable[str] = (), **pointers: Phrase | None
    ) -> None:
        """Add a mention that is said in this voice, unless it has gone ahead of its turn."""
        if self.has(phrase):
            return
        if owner := self._owner(phrase):
            self.mention(owner, voice)
        item = self._item(Sort.PLAIN, phrase.head, voice, marks)
        item.mention = phrase.number
        self._point(item, owner=owner, **pointers)
        if self._language and phrase.kind != "zero":
            self._describe(item, phrase)
        elif name := self.name_of(phrase):
            self._name(item, name)
        self._cast(item, self.roles.get(phrase.number))
        self._places[phrase.number] = len(self.items) - 1

    def label(self, phrase: Phrase, voice: Voice, key: str, role: Role | None, name: str) -> None:
        """Add a mention that the layout gives to one of its people."""
        if self.has(phrase):
            return
        item = self._item(Sort.NAME, phrase.head, voice, ("label", "person"))
        item.mention, self._places[phrase.number] = phrase.number, len(self.items) - 1
        self.state(item, key, self.roles.get(phrase.number, role), name_of_label(name))

    def query(
        self,
        sort: Sort,
        passage: range,
        voice: Voice,
        marks: Iterable[str] = (),
        **pointers: Phrase | None,
    ) -> Item:
        """Ask for the SPEAKER or the ADDRESSEE of these words."""
        item = self._item(sort, passage.start, voice, marks)
        item.is_query, item.sets_speaker = True, sort == Sort.SPEAKER
        item.marks.add("spoke" if item.sets_speaker else "addressed")
        self._point(item, **pointers)
        key = "speaker" if item.sets_speaker else "addressee"
        if own := next(self.participants(passage, key), None):
            item.mention = own.number
            item.marks.add("has_vector")
        return item

    def state(self, item: Item, key: str | None, role: Role | None, name: Name | None) -> None:
        """Say who an item is. Where that person is new, their name helps to find their entity."""
        item.label, item.sort = key, Sort.STATED if item.is_query else item.sort
        if name:
            self._name(item, name)
        else:
            item.marks.add("unnamed")
        self._cast(item, role)

    def pin(self, phrase: Phrase, role: Role) -> None:
        """Give a mention to a row of the cast, though it may be in the row already."""
        if phrase.number not in self.roles:
            self.roles[phrase.number] = role
            if self.has(phrase):
                self._cast(self.items[self._places[phrase.number]], role)

    def participants(self, passage: range, key: str) -> Iterator[Phrase]:
        """A passage's own uses of *I* (`speaker`) or of *you* (`addressee`)."""
        scene, first = self._scene, self._scene.tokens[passage.start]
        for phrase in scene.phrases(passage):
            token = scene.tokens[phrase.head]
            is_own = (token.quotation, token.inner) == (first.quotation, first.inner)
            if is_own and phrase.head not in scene.asides and scene.participant(phrase) == key:
                yield phrase

    def name_of(self, phrase: Phrase) -> Name | None:
        if phrase.kind in ("pronoun", "zero") or phrase.plural:
            return None
        scene, lists, first = self._scene, self._scene.lists, phrase.first
        while first < phrase.head and scene.words[first] in lists.calls | lists.determiners:
            first += 1
        words = [token.text for token in scene.tokens[first : phrase.last + 1]]
        name = name_in(words, phrase.head - first)
        if not name or name.parts[-1] in lists.addresses or lists.conjunctions.intersection(words):
            return None
        is_name = phrase.person and (phrase.kind == "name" or name.title in TITLES)
        is_noun = scene.words[phrase.first] in lists.before_nouns  # *der Fischer* is no Fischer
        return name if is_name or (name in self._forms and not is_noun) else None

    def _item(self, sort: Sort, at: int, voice: Voice, marks: Iterable[str]) -> Item:
        item = Item(sort, self._first_word + at, voice, self.around(voice), NOTHING)
        item.marks.update(marks, _VOICE_MARKS[voice])
        self.items.append(item)
        return item

    def _point(self, item: Item, **targets: Phrase | None) -> None:
        for name, target in targets.items():
            if target and self.has(target):
                item.pointers[name] = self._places[target.number]

    def _owner(self, phrase: Phrase) -> Phrase | None:
        is_person = phrase.person and not phrase.plural
        return self._scene.owner(phrase) if is_person else None

    def _describe(self, item: Item, phrase: Phrase) -> None:
        scene, marks = self._scene, item.marks
        is_quoted = scene.is_quoted(phrase.head)
        is_person = phrase.person and not phrase.plural
        marks.add("plural" if phrase.plural else "person" if phrase.person else "thing")
        if phrase.kind == "pronoun":
            self._pronoun(item, phrase, is_quoted)
        elif name := self.name_of(phrase):
            self._name(item, name)
            if scene.has_cues:
                item.sort = Sort.NAME
                self._around_name(item, phrase)
        else:
            marks.add("noun")
            if scene.has_cues and (is_person or phrase.plural):
                item.sort = Sort.OTHER if phrase.plural else Sort.DESCRIPTION
                if "called" in marks:
                    item.sort = Sort.SECOND
                elif gender := noun_gender(scene.words[phrase.head]):
                    marks.add(f"noun{_SUFFIX[gender]}")
        if is_person and not is_quoted and "called" not in marks:
            marks.add("narrated")
            marks.update(["narrated_name"] * ("named" in marks))
            marks.update(["subject"] * (phrase.number in self._subjects))
        elif item.sort in (Sort.NAME, Sort.THIRD, Sort.DESCRIPTION) and "called" not in marks:
            marks.add("spoken_of")
        if "tag" in marks and item.sort in (Sort.THIRD, Sort.DESCRIPTION):
            item.sort = Sort.TAG

    def _pronoun(self, item: Item, phrase: Phrase, is_quoted: bool) -> None:
        """In a language without cues, *I* and *you* are followed in turns alone."""
        scene, language = self._scene, self._language
        word, part = spelling(scene.words[phrase.head]), scene.participant(phrase)
        has_voice = scene.has_cues or (item.voice == Voice.TURN and not is_quoted)
        has_voice &= self._has_narrator or item.voice != Voice.NARRATION
        is_person = (phrase.person or "tag" in item.marks) and not phrase.plural
        # Unlike *he*, French *il* may be a thing, and *ils* is listed with it.
        is_grammatical = bool(scene.lists.inverted) and not is_person
        if has_voice and part == "speaker":
            item.sort = Sort.FIRST
            item.marks.add("first")
            if item.voice == Voice.NARRATION:
                item.label, item.sets_speaker = NARRATOR, True
                item.marks.add("narrating")
        elif has_voice and part == "addressee":
            item.marks.add("second")
            if item.voice != Voice.NARRATION or "has_addressee" in item.marks:
                item.sort = Sort.SECOND
        elif (sign := gender_sign(word, language)) and not is_grammatical:
            item.sort = Sort.THIRD
            item.marks.add("she" if sign > 0 else "he")
            self._point(item, possessor=self._scene.possessor(phrase))
        elif "tag" in item.marks and not part and word in scene.lists.inverted:
            item.sort = Sort.TAG  # *sagte sie*, which does not show a gender
        # The weights know OTHER from English, where it is never one person, as *lui* is.
        elif scene.has_cues and not part and (language == "en" or not is_person):
            item.sort = Sort.OTHER
            item.marks.update(["we"] * (word in listed("we", language=language)))
            item.marks.update(["it"] * (word in listed("inanimate", language=language)))

    def _around_name(self, item: Item, phrase: Phrase) -> None:
        scene = self._scene
        if after := scene.gender_after(phrase):
            item.marks.add("then_she" if after > 0 else "then_he")
        item.marks.update(["introduces"] * scene.introduces(phrase))
        item.marks.update(["another"] * scene.is_another(phrase))
        item.marks.update(["possessive"] * scene.is_possessive(phrase))
        if self._named and scene.share_a_sentence(self._named, phrase):
            self._point(item, beside=self._named)
        self._named = phrase

    def _name(self, item: Item, name: Name) -> None:
        item.form, item.related = str(name), self._forms.related(name)
        shown = {
            "named": True,
            "full_name": bool(name.parts[1:]),
            "titled": bool(name.title),
            "new_name": name not in self._forms,
            "given_name": name.has_given,
            "shared_name": name.is_shared,
            "married": bool(name.title) and TITLES[name.title].group == "mrs",
        }
        item.marks.update(mark for mark in shown if shown[mark])
        if name.gender:
            item.marks.add(("title" if stated_gender(name) else "given") + _SUFFIX[name.gender])
        self._forms.add(name)

    def _cast(self, item: Item, role: Role | None) -> None:
        """A row's names count as the item's, so that it can take over one who has borne them."""
        if not role:
            return
        item.role = role.id
        if role.gender in _SUFFIX:
            item.marks.add(f"cast{_SUFFIX[role.gender]}")
        if role.gender != "neuter" and "thing" not in item.marks:
            names = [name for name in map(name_of_label, role.names) if name]
            item.related = [*item.related, *(e for n in names for e in self._forms.related(n))]
            if names and not item.form:
                item.form = str(names[0])
                self._forms.add(names[0])
