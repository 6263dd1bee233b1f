"""Mail and letters: alone, as a reply that quotes another, or inside narration."""

from __future__ import annotations

from entcoref.training.scenes.people import Person
from entcoref.training.scenes.stage import Stage


def mail(stage: Stage) -> str:
    """One message or two, marked."""
    usual = stage.pick(given=4, titled=1)
    writer, reader, third = stage.person(usual), stage.person(usual), stage.person(usual)
    shape = stage.pick(single=4, reply=4, narrated=2)
    has_headers = stage.chance(0.45)
    asked, answered = stage.draw(stage.pick(request=2, request_about=1)).split(" => ")
    if shape == "narrated":
        return _narrated(stage, writer, reader, asked, third)
    if shape == "single":
        return _message(stage, writer, reader, asked, third, has_headers)
    quoting = stage.pick(below=3, above=1.5, original=2, inline=1, thread=1.5)
    if quoting == "thread":
        first = _message(stage, reader, writer, asked, third, True)
        return f"{first}\n\n{_message(stage, writer, reader, answered, third, True)}"
    if quoting == "inline":
        question = stage.fill(asked, S=reader, H=writer, C=third)
        return _message(stage, writer, reader, answered, third, has_headers, f"> {question}")
    earlier = _message(stage, reader, writer, asked, third, quoting == "original")
    reply = _message(stage, writer, reader, answered, third, has_headers and quoting != "above")
    if quoting == "original":
        return f"{reply}\n\n-----Original Message-----\n{earlier}"
    wrote = stage.fill("On $date, A.full wrote:", A=reader)
    quoted = "\n".join([wrote, *(f"> {line}".strip() for line in earlier.split("\n"))])
    return f"{reply}\n\n{quoted}" if quoting == "below" else f"{quoted}\n\n{reply}"


def _message(
    stage: Stage,
    writer: Person,
    reader: Person,
    point: str,
    third: Person,
    has_headers: bool,
    quoted: str = "",
) -> str:
    """A message that makes this point, among other sentences. With no headers it is signed."""
    is_formal = writer.usual == "titled"
    parts = [_headers(stage, writer, reader)] if has_headers else []
    if not has_headers or stage.chance(0.75):
        name = "H.titled" if is_formal else "{H.given|H.given|H.nick}"
        greeting = "Dear" if is_formal else "{Hi|Hi|Hello|Dear|Hey}"
        parts.append(stage.fill(f"{greeting} {name},", H=reader))
    parts += [quoted] if quoted else []
    paragraphs = [stage.fill(point, S=writer, H=reader, C=third)]
    for _ in range(stage.random.choice([0, 0, 1, 1, 2])):
        about = stage.person(stage.pick(given=3, titled=1)) if len(stage.people) < 5 else None
        line = stage.draw("news_of" if about and stage.chance(0.5) else "own_news")
        paragraphs.append(stage.fill(line, S=writer, H=reader, C=about))
    if stage.chance(0.4):
        paragraphs.append(stage.fill(stage.draw("last_line"), S=writer, H=reader))
    parts.append(stage.random.choice([" ", "\n\n"]).join(paragraphs))
    if not has_headers or stage.chance(0.8):
        name = (
            "{S.full|S.full|S.formal|S.initial}" if is_formal else "{S.given|S.given|S.nick|S.full}"
        )
        closing = stage.draw("formal_closing" if is_formal else "closing")
        parts.append(f"{closing},\n{stage.fill(name, S=writer)}")
        if stage.chance(0.08):
            parts.append("P.S. " + stage.fill(stage.draw("last_line"), S=writer, H=reader))
    return "\n\n".join(parts)


def _headers(stage: Stage, writer: Person, reader: Person) -> str:
    def named(person: Person, has_address: bool) -> str:
        address = f" <{stage.fill('A.address', False, A=person)}>" if has_address else ""
        return stage.fill("A.full", A=person) + address

    has_address = stage.chance(0.4)
    lines = [f"From: {named(writer, has_address)}", f"To: {named(reader, has_address)}"]
    if stage.chance(0.4):
        lines.append(stage.fill("Date: $date"))
    return "\n".join([*lines, stage.fill("Subject: $subject")])


def _narrated(stage: Stage, writer: Person, reader: Person, point: str, third: Person) -> str:
    """Narration mentions the signer, and perhaps its narrator is who gets the letter."""
    narrator = reader if stage.chance(0.35) else None
    before = stage.fill(stage.draw("letter_comes"), S=narrator, A=reader, B=writer)
    letter = _message(stage, writer, reader, point, third, False)
    after = stage.fill(stage.draw("letter_read"), S=narrator, A=reader, B=writer)
    return "\n\n".join([before, letter] + [after] * ("P.S." not in letter and stage.chance(0.8)))
