"""One table, as HTML, LaTeX or plain text."""

from html import escape
from typing import NamedTuple

_LATEX = {each: "\\" + each for each in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "[": "{[}",  # or after a line break it would open that command's argument
    "*": "{*}",
    "±": r"$\pm$",
    "−": "$-$",
    "–": "--",
    "†": r"\dag{}",
    "³": "$^3$",
}


class Cell(NamedTuple):
    text: str
    note: str = ""  # in smaller type, after the text
    bold: bool = False
    verdict: str = ""  # words under the note, on a page


class Table(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[Cell]]
    labels: int = 1  # how many of its columns hold words, not numbers


def as_html(table: Table) -> str:
    """Notes have a column to themselves, so that the numbers before them stay in line."""
    columns = range(len(table.header))
    noted = {n for n in columns for row in table.rows if row[n].text and row[n].note}

    def cell(column: int, each: Cell) -> str:
        text = f"<b>{escape(each.text)}</b>" if each.bold else escape(each.text)
        note = each.note and f"<small>{escape(each.note)}</small>"
        if each.verdict:
            note += f' <span class="verdict{" strong" * each.bold}">{escape(each.verdict)}</span>'
        first = f"<td{' class=label' * (column < table.labels)}>{text or note}</td>"
        return first + f"<td class=note>{text and note}</td>" * (column in noted)

    head = "".join(
        f"<th{' class=label' * (n < table.labels)}{' colspan=2' * (n in noted)}>{escape(each)}</th>"
        for n, each in enumerate(table.header)
    )
    body = "\n".join(f"<tr>{''.join(map(cell, columns, row))}</tr>" for row in table.rows)
    return (
        f"<figure class=table><figcaption>{escape(table.caption)}</figcaption>"
        f"<div class=scroll tabindex=0><table><thead><tr>{head}</tr></thead>\n"
        f"<tbody>{body}</tbody></table></div></figure>"
    )


def as_latex(table: Table) -> str:
    """A `table` environment, which needs the package booktabs."""

    def cell(each: Cell) -> str:
        text = rf"\textbf{{{_latex(each.text)}}}" if each.bold else _latex(each.text)
        return rf"{text} {{\scriptsize {_latex(each.note)}}}" if each.note else text

    def line(cells: list[Cell]) -> str:
        return " & ".join(map(cell, cells)) + r" \\"

    columns = "l" * table.labels + "r" * (len(table.header) - table.labels)
    lines = [r"\begin{table*}", r"\centering", rf"\begin{{tabular}}{{{columns}}}", r"\toprule"]
    lines += [line(list(map(Cell, table.header))), r"\midrule", *map(line, table.rows)]
    lines += [r"\bottomrule", r"\end{tabular}", rf"\caption{{{_latex(table.caption)}}}"]
    return "\n".join([*lines, r"\end{table*}"])


def as_text(table: Table) -> str:
    """A rich table would wrap or cut cells to fit the terminal, or 80 columns in a pipe."""
    rows = [table.header, *([f"{c.text} {c.note}".strip() for c in row] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join(map(printable, [table.caption, *lines]))


def printable(text: str) -> str:
    """Names come from users' files, whose control characters suit neither terminals nor XML."""
    return "".join(each if each.isprintable() else " " for each in text)


def _latex(text: str) -> str:
    return "".join(_LATEX.get(each, each) for each in printable(text))
