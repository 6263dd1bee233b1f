"""Chats and transcripts, whose speakers are labelled in the text or given outside it."""

from __future__ import annotations

from entcoref.training.scenes.conversation import Turn, conversation, with_vocative
from entcoref.training.scenes.people import Person
from entcoref.training.scenes.stage import Stage

# The labels of whoever opens and whoever answers, and the list of what they talk about.
_ROLES = (
    ("Customer", "Agent", "service_talk"),
    ("Caller", "Operator", "service_talk"),
    ("User", "Assistant", "assistant_talk"),
    ("User", "Assistant", "assistant_talk"),
    ("Interviewer", "Guest", "interview_talk"),
    ("Speaker 1", "Speaker 2", "exchange"),
)
_PLAIN = "{label}: {words}"
_TIMED = (
    "[{time}] {label}: {words}",
    "{label} ({time}): {words}",
    "12/03/2021, {time} - {label}: {words}",
    "{label}  {time}\n{words}",
)


def transcript(stage: Stage) -> str:
    """Some turns, marked."""
    is_given, has_roles = stage.chance(0.33), stage.chance(0.33)
    form = stage.pick(given=5, full=3, lower=1, handle=1, titled=0.5, capitals=0.5)
    size = 2 if has_roles else stage.random.choice([2, 2, 2, 3, 3, 4])
    cast = [
        stage.person("titled" if form in ("titled", "capitals") else "given") for _ in range(size)
    ]
    exchanges = stage.random.choice([1, 2, 2, 3, 3, 4, 5, 6]) + size - 2
    roles: dict[Person, str] = {}
    if has_roles:
        *labels, topics = stage.random.choice(_ROLES)
        roles = dict(zip(cast, labels, strict=True))
        turns = _turns_of_roles(stage, cast, exchanges, topics)
    else:
        turns = list(conversation(stage, cast, exchanges))
    is_casual = form in ("lower", "handle") and not has_roles
    shape = _PLAIN if stage.chance(0.65) else stage.random.choice(_TIMED)
    lines, minutes = [], stage.random.randrange(9 * 60, 20 * 60)
    is_narrated = not (is_given or has_roles or is_casual) and shape == _PLAIN and stage.chance(0.3)
    if is_narrated:
        lines.append(stage.fill(stage.draw("preamble"), A=cast[0], B=cast[1]) + "\n")
    for turn in turns:
        words = _words(stage, turn, roles, is_casual or shape != _PLAIN)
        words = words.lower() if is_casual else words
        role = roles.get(turn.speaker)
        name = role or turn.speaker.called(form)
        turn.speaker.shown |= set() if role else {form}
        minutes += stage.random.randrange(3)
        if is_given:
            lines.append(f"⟨{name.lower() if role else name.replace('*', '')}|{words}⟩")
        else:
            label, time = f"⟦{turn.speaker.id}|{name}⟧", f"{minutes // 60}:{minutes % 60:02}"
            lines.append(shape.format(label=label, time=time, words=words))
    text = ("\n\n" if is_given or stage.chance(0.25) else "\n").join(lines)
    if is_narrated and stage.chance(0.6):
        text += "\n\n" + stage.fill(stage.draw("postscript"), A=stage.random.choice(cast[:2]))
    return text.replace("\n\n\n", "\n\n")


def _turns_of_roles(stage: Stage, cast: list[Person], exchanges: int, topics: str) -> list[Turn]:
    """One of the two opens every exchange, and they may begin by giving their names."""
    turns = []
    for topic in [f"{topics}_opening"] * stage.chance(0.6) + [topics] * min(exchanges, 4):
        about = stage.person()
        for at, line in enumerate(stage.draw(topic).split(" => ")):
            turns.append(Turn(cast[at % 2], cast[1 - at % 2], line, about, tuple(cast), at > 0))
    return turns


def _words(stage: Stage, turn: Turn, roles: dict[Person, str], is_chat: bool) -> str:
    line, hearer = turn.line, turn.hearer
    can_call = hearer and "H." not in line and (hearer not in roles or hearer.shown)
    if hearer and can_call and stage.chance(0.18 if turn.is_aimed else 0.85):
        if is_chat and not roles and stage.chance(0.35):
            line = f"@H.{hearer.usual if hearer.usual == 'given' else 'surname'} {line}"
        else:
            is_familiar = hearer.usual == "given" and stage.chance(0.3)
            line = with_vocative(stage, line, "H.nick" if is_familiar else f"H.{hearer.usual}")
    elif not turn.is_aimed:
        hearer = None
    return stage.fill(line, S=turn.speaker, H=hearer, C=turn.about)
