"""Tags in a language that marks its subjects and ends on its verbs: *“네.” 하고 민수가 말했다.*"""

from entcoref.cues.inversion import Tag
from entcoref.cues.scene import Scene
from entcoref.text.lexicon import listed


def marked_after(scene: Scene, narration: range) -> Tag | None:
    """In the first sentence of this narration, if that quotes what went before or says so."""
    sentence = scene.sentences(narration)[0]
    quotes = scene.words[sentence.start] in listed("after_quotations", language=scene.language)
    return _subject(scene, sentence) if quotes or _ends_in_saying(scene, sentence) else None


def marked_before(scene: Scene, narration: range) -> Tag | None:
    """In the last sentence, if the speech is a part of that one."""
    sentence = scene.sentences(narration)[-1]
    runs_on = sentence.stop < len(scene.tokens) and not scene.tokens[sentence.stop].opens_sentence
    return _subject(scene, sentence) if runs_on else None


def _ends_in_saying(scene: Scene, sentence: range) -> bool:
    last = [scene.words[at] for at in sentence if scene.words[at].isalpha()][-1:]
    return any(word.endswith(tuple(scene.lists.verbs)) for word in last)


def _subject(scene: Scene, sentence: range) -> Tag | None:
    return next(map(Tag, scene.subjects_of(sentence)), None)
