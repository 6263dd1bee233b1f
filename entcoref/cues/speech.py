"""The mentions around a quotation that may show its speaker and its addressee."""

from typing import NamedTuple

from entcoref.cues.inversion import Tag, inverted_after, inverted_before, own_aside
from entcoref.cues.particles import marked_after, marked_before
from entcoref.cues.scene import Phrase, Scene
from entcoref.cues.tokens import NARRATION


class Witnesses(NamedTuple):
    tag: Phrase | None = None  # *Ada* in *said Ada*
    is_far: bool = False  # whether that tag stands by other speech of the paragraph, or before it
    told: Phrase | None = None  # *Tom* in *said Ada to Tom*
    actor: Phrase | None = None  # the subject of the narration in its paragraph
    acting: Phrase | None = None  # and of the paragraph before


def witnesses(
    scene: Scene, runs: list[range], at: int, earlier: range | None, goes_on: bool
) -> Witnesses:
    """Of `runs[at]`, among its paragraph's runs. `earlier` is the last paragraph, if narration."""
    before, after = _narration(scene, runs, at - 1), _narration(scene, runs, at + 1)
    tag = near = _tag(scene, runs, at)
    if not tag and not goes_on:
        later = (_tag(scene, runs, each) for each in range(at + 2, len(runs), 2))
        tag = next(filter(None, later), _before(scene, earlier) if earlier and not at else None)
    actor = scene.actor(before, last=True) if before else None
    if not (actor or tag or goes_on) and after and runs[at + 2 :]:
        actor = scene.actor(after, last=False)
    acting = scene.actor(earlier, last=True) if earlier else None
    return _tagged(scene, tag)._replace(is_far=tag is not near, actor=actor, acting=acting)


def inner_witnesses(scene: Scene, runs: list[range], at: int) -> Witnesses:
    """Of speech within speech, among the runs of the quotation around it."""
    after = _after(scene, runs[at + 1]) if runs[at + 1 :] else None
    tag = own_aside(scene, runs[at], 2) or after
    return _tagged(scene, tag or (_before(scene, runs[at - 1]) if at else None))


def _tagged(scene: Scene, tag: Tag | None) -> Witnesses:
    return Witnesses(tag.subject, told=tag.told or scene.told(tag.subject)) if tag else Witnesses()


def _after(scene: Scene, narration: range) -> Tag | None:
    if scene.lists.subject_endings:
        return marked_after(scene, narration)
    subject = scene.tag_after(narration)
    return inverted_after(scene, narration) or (Tag(subject) if subject else None)


def _before(scene: Scene, narration: range) -> Tag | None:
    if scene.lists.subject_endings:
        return marked_before(scene, narration)
    subject = scene.tag_before(narration)
    return inverted_before(scene, narration) or (Tag(subject) if subject else None)


def _narration(scene: Scene, runs: list[range], at: int) -> range | None:
    inside = 0 <= at < len(runs) and scene.tokens[runs[at].start].quotation == NARRATION
    return runs[at] if inside else None


def _tag(scene: Scene, runs: list[range], at: int) -> Tag | None:
    before, after = _narration(scene, runs, at - 1), _narration(scene, runs, at + 1)
    leading = _before(scene, before) if before else None
    if before and at > 1 and not any(scene.tokens[i].opens_sentence for i in before[1:]):
        leading = _after(scene, before) if leading else None  # it parts one speech
    return own_aside(scene, runs[at], 1) or (_after(scene, after) if after else None) or leading
