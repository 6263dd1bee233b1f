"""Documents as HTML: one self-contained page, or a fragment for a notebook."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from importlib.resources import files
from typing import TextIO

from entcoref.document import Document
from entcoref.views import labels
from entcoref.views.article import article, escaped, events
from entcoref.views.brackets import Close, Open
from entcoref.views.figure import Figure, figure_of
from entcoref.views.paragraphs import paragraphs

# A page that fetches nothing cannot import, so these are joined into one module.
SCRIPTS = (
    *("elements", "model", "names", "edits", "cast"),
    *("text", "strip", "search", "list", "tip", "following"),
    *("editor", "dialogs", "address", "controls"),
)
NOTEBOOK_CHARACTERS = 20_000
NOTEBOOK_CHAINS, NOTEBOOK_NAME = 12, 40  # how many are listed, and in how many characters


def write_page(documents: Iterable[Document], stream: TextIO) -> None:
    """Write a page on which to read the documents and follow their chains. Save it as UTF-8."""
    _write(map(figure_of, documents), stream)


def write_comparison(
    key_documents: Iterable[Document],
    response_documents: Iterable[Document],
    stream: TextIO,
    match: str | None = None,
    *,
    singletons: bool = False,
    zero_match: str = "dependent",
) -> None:
    """Write a page that marks a response's errors. The settings are those of `entcoref.score`."""
    # Imported here, so that a plain page does not wait for the scorer's libraries.
    from entcoref.evaluation.matching import choose_match
    from entcoref.evaluation.pairing import pair_documents
    from entcoref.views.comparison import comparison_of

    pairs = pair_documents(key_documents, response_documents)
    chosen = choose_match(pairs, match)
    _write((comparison_of(*pair, chosen, singletons, zero_match) for pair in pairs), stream)


def notebook_html(document: Document) -> str:
    """A document's chains for a notebook, of a long text only the beginning.

    It has no script, style sheet or id, so it cannot affect the rest of the notebook, and it
    still shows where the notebook is not trusted.
    """
    figure = figure_of(replace(document, entities=document.chains))
    rows, marks = figure.rows, figure.marks
    sizes = Counter(mark.row for mark in marks)
    layout = paragraphs(document)
    stop = next((offset for offset in layout if offset >= NOTEBOOK_CHARACTERS), len(document.text))
    marks = [mark for mark in marks if mark.mention.start <= stop]

    def opening(row: int, title: str) -> str:
        return (
            f'<span title="{escaped(title)}" style="padding:1px 3px;border-radius:4px;'
            f"background-color:hsla({rows[row].hue},85%,55%,.15);"
            f'border-bottom:2px solid hsl({rows[row].hue},65%,50%)">'
        )

    def closing(row: int) -> str:
        return f'<sub style="font-size:65%;margin-left:2px">{rows[row].label}</sub></span>'

    # The classes keep MathJax from typesetting whatever stands between two dollar signs.
    out = ['<div class="tex2jax_ignore mathjax_ignore" style="max-width:52em;line-height:2">']
    for event in events(document, [mark.mention for mark in marks], layout):
        if isinstance(event, str):
            out.append(escaped(event))
        elif isinstance(event, Open):
            row, facts = marks[event.mention].row, marks[event.mention].facts
            out.append(opening(row, f"{rows[row].name}\n{facts}".strip()) + "…" * event.resumed)
        elif isinstance(event, Close):
            out.append("…" * (not event.finished) + closing(marks[event.mention].row))
        elif event.offset and event.offset >= stop:
            break
        else:
            speaker, wrapped = layout[event.offset]
            space = "normal" if wrapped else "pre-line"
            out.append("</div>" * bool(event.offset))
            out.append(f'<div dir="auto" style="margin-bottom:.6em;white-space:{space}">')
            out.append(f"<b>{escaped(speaker)}:</b> " if speaker else "")
    notes = [
        f"{opening(rank, row.facts)}{escaped(labels.shortened(row.name, NOTEBOOK_NAME))}"
        f"{closing(rank)}&nbsp;×{sizes[rank]:,}"
        for rank, row in enumerate(rows[:NOTEBOOK_CHAINS])
    ]
    notes.append(f"{labels.counted(len(rows), 'chain')} in all.")
    if stop < len(document.text):
        notes.append(
            f"These are the first {stop:,} of {len(document.text):,} characters; "
            '<code>entcoref.write([doc], "doc.html")</code> shows them all.'
        )
    out.append(f'</div><div style="font-size:85%;opacity:.85">{" &ensp; ".join(notes)}</div></div>')
    return "".join(out)


def _write(figures: Iterable[Figure], stream: TextIO) -> None:
    def source(name: str) -> str:
        return files("entcoref.views").joinpath(name).read_text(encoding="utf-8")

    script = "\n".join(source(f"script/{name}.js") for name in SCRIPTS)
    # The page's policy lets this one script run, and lets nothing be fetched.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = source("page.html").format(style=source("page.css"), script=script, digest=digest)
    head, tail = page.split("<!-- articles -->")
    stream.write(head)
    for figure in figures:
        stream.write(article(figure))
    stream.write(tail)
