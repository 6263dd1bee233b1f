"""One document of a page: the marked text, which reads without a script, and the script's data."""

import hashlib
import html
import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from entcoref.document import Document, Mention, text_order
from entcoref.views import labels
from entcoref.views.brackets import Close, Cut, Open, bracketed
from entcoref.views.chapters import Chapter, chapters
from entcoref.views.figure import Figure, Row, Speech
from entcoref.views.paragraphs import Paragraph, paragraphs


def article(figure: Figure) -> str:
    """The `<article>` element."""
    figure, document = _in_text_order(figure), figure.document
    headings = chapters(document.text)
    if headings and not document.text[: headings[0].start].strip():
        headings[0] = headings[0]._replace(start=0)
    layout = paragraphs(document, (each.start for each in headings))
    language = f' lang="{escaped(document.language)}"' if document.language else ""
    return (
        f'<article data-id="{escaped(document.id)}"{language}>'
        f"{''.join(_text(figure, layout, headings))}</p>"
        f'<script type="application/json">{_data(figure, layout, headings)}</script></article>\n'
    )


def events(
    document: Document, mentions: Sequence[Mention], cuts: Iterable[int]
) -> Iterator[str | Open | Close | Cut]:
    """The bracketed text, less the blank lines for which the margins of paragraphs now stand."""
    words = ""  # the last text, held back until it is known whether a cut follows
    closes: list[Close] = []
    for event in bracketed(document, mentions, cuts):
        if isinstance(event, Close):
            closes.append(event)
            continue
        yield words.rstrip() if isinstance(event, Cut) else words
        yield from closes
        words, closes = event if isinstance(event, str) else "", []
        if not isinstance(event, str):
            yield event
    yield words.rstrip()
    yield from closes


def escaped(text: str) -> str:
    """A user's text, fit for an element or an attribute."""
    return html.escape(labels.visible(text))


def _in_text_order(figure: Figure) -> Figure:
    order = sorted(range(len(figure.marks)), key=lambda n: text_order(figure.marks[n].mention))
    place = {old: new for new, old in enumerate(order)}
    marks = (figure.marks[old] for old in order)
    moved = [m if m.partner is None else m._replace(partner=place[m.partner]) for m in marks]
    return figure._replace(marks=moved)


def _text(figure: Figure, layout: dict[int, Paragraph], headings: list[Chapter]) -> Iterator[str]:
    document, rows, marks, match, speeches = figure
    sizes = Counter(mark.row for mark in marks)
    ends, stops = {each.start: each.end for each in headings}, dict(pairwise(layout))
    # Quotations come first, so that one holds a mention of the same words.
    spans = [*(_span(document, each) for each in speeches), *(each.mention for each in marks)]
    for event in events(document, spans, layout):
        if isinstance(event, str):
            yield escaped(event)
        elif isinstance(event, Cut):
            speaker, wrapped = layout[start := event.offset]
            heading = start in ends and not document.text[ends[start] : stops.get(start)].strip()
            yield "</p>" * bool(start) + '<p dir="auto"'
            yield ' role="heading" aria-level="2"' if heading else ' class="wrapped"' * wrapped
            yield f' data-speaker="{escaped(speaker)}">' if speaker else ">"
        elif isinstance(event, Close):
            yield "</q>" if event.mention < len(speeches) else "</mark>"
        elif event.mention < len(speeches):
            row = speeches[event.mention].speaker
            yield _quotation(event, None if row is None else rows[row])
        else:
            mark = marks[number := event.mention - len(speeches)]
            single = sizes[mark.row] == 1 and not match
            classes = mark.mistake, "single" * single, "more" * event.resumed
            yield f'<mark data-m="{number}" data-label="{rows[mark.row].label}"'
            yield f' class="{" ".join(filter(None, classes))}"' if any(classes) else ""
            yield ">" if match or single else f' style="--hue:{rows[mark.row].hue}">'


def _span(document: Document, speech: Speech) -> Mention:
    """With its words, by which brackets that meet at one offset are put in order."""
    first, stop = (bisect_left(document.words, at, key=lambda w: w.start) for at in speech[:2])
    return Mention(speech.start, speech.end, "", tuple(range(first, stop)))


def _quotation(event: Open, speaker: Row | None) -> str:
    """The name is an attribute, so that it is neither found nor copied with the text."""
    style = f' style="--hue:{speaker.hue}"' if speaker else ""
    tag = f'<cite data-name="{escaped(speaker.name) if speaker else "?"}"></cite>'
    return f'<q data-q="{event.mention}"{style}>{"" if event.resumed else tag}'


def _data(figure: Figure, layout: dict[int, Paragraph], headings: list[Chapter]) -> str:
    """What script/model.js reads."""
    document = figure.document
    identity = ascii((document.id, document.text)).encode()
    data = {
        "digest": hashlib.sha256(identity).hexdigest()[:16],
        "length": len(document.text),
        "match": figure.match,
        "paragraphs": [*layout],
        "chapters": [(each.start, each.title) for each in headings],
        "rows": [_trimmed(*row) for row in figure.rows],
        "marks": [_trimmed(m.mention.start, m.mention.end, *m[1:]) for m in figure.marks],
        "speeches": figure.speeches,
    }
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    # Without a "<", nothing in a user's text can end the element. A link may hold a lone surrogate.
    return packed.replace("<", "\\u003c").encode(errors="backslashreplace").decode()


def _trimmed(*values: object) -> tuple[object, ...]:
    while values[-1] is None or values[-1] is False or values[-1] == ():
        values = values[:-1]
    return values
