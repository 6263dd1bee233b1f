"""Invented sessions with a search assistant, in which it is known what each question leaves unsaid.

CANARD's people ask about one person or band. Those who search ask about things, and move between
a topic and its parts. search_sessions.toml has the frames.
"""

import random
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from questions import Turns

FRAMES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_PRONOUNS = {"@'s": ("its", "their"), "@o": ("it", "them"), "@": ("it", "they")}


def worded(frame: str, subject: str, new: str = "", is_spelt: bool = True) -> str:
    """The frame about this subject: in full, or else with a pronoun and without its brackets."""
    name, is_plural = subject.removesuffix("+"), (subject if "@" in frame else new).endswith("+")
    text = re.sub(r"<(\w+)\|(\w+)>", lambda verb: verb[1 + is_plural], frame)
    text = re.sub(r"\[(.*?)\]", lambda part: part[1] * is_spelt, text)
    for mark, pronouns in _PRONOUNS.items():
        owner = name + ("'" if name.endswith("s") else "'s") * (mark == "@'s")
        text = text.replace(mark, owner if is_spelt else pronouns[is_plural])
    return text.replace("#", new.removesuffix("+"))


def session(seed: int) -> Turns:
    """One topic, or two in a row."""
    chance = random.Random(seed)
    return _about_one_topic(chance) + (_about_one_topic(chance)[:4] if seed % 5 == 0 else [])


def answered(turns: Turns, sentences: Sequence[str], chance: random.Random) -> Turns:
    """With a passage after each question: a word on its subject, among many other things."""
    whole = []
    for turn in turns:
        first = chance.randrange(len(sentences))
        passage = list(sentences[first : first + chance.randint(1, 3)])
        for frame in chance.sample(FRAMES["answering"], chance.randint(0, 2)):
            said = worded(frame, turn["subject"])
            passage.insert(chance.randrange(len(passage)), said[0].upper() + said[1:])
        whole += turn, {"speaker": "assistant", "text": " ".join(passage)}
    return whole


def _about_one_topic(chance: random.Random) -> Turns:
    kinds = FRAMES["kinds"].values()
    kind, line = chance.choice([(kind, line) for kind in kinds for line in kind["subjects"]])
    topic, *parts = re.split("[:,] ", line)
    frames = kind["frames"] + chance.sample(FRAMES["any"], 5)
    chance.shuffle(frames)
    chance.shuffle(parts)
    turns: Turns = []

    def ask(frame: str, subject: str, new: str = "", is_spelt: bool = False) -> None:
        text, rewrite = worded(frame, subject, new, is_spelt), worded(frame, subject, new)
        about = subject if "@" in frame else new
        turns.append({"speaker": "user", "text": text, "rewrite": rewrite, "subject": about})

    ask(chance.choice(FRAMES["opening"] * 2 + kind["frames"]), topic, is_spelt=True)
    subject = topic
    for frame in frames[: chance.randint(5, 8)]:
        draw = chance.random()
        if parts and draw < 0.14:
            ask(chance.choice(FRAMES["turning"]), topic, subject := parts.pop())
        elif parts and draw < 0.2:
            ask(frame, subject := parts.pop(), is_spelt=True)
        elif parts and draw < 0.3:
            ask(chance.choice(FRAMES["beside"]), subject, parts.pop())
        elif draw < 0.4:
            ask(frame, subject := topic, is_spelt=True)
        else:  # what goes without saying is often the whole topic, and a pronoun seldom is
            subject = topic if chance.random() < (0.5 if "[" in frame else 0.1) else subject
            ask(frame, subject)
    return turns
