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


class Table(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[Cell]]
    labels: int = 1  # how many of its columns hold words, not numbers


def as_html(table: Table) -> str:
    def cell(tag: str, column: int, each: Cell) -> str:
        text = f"<b>{escape(each.text)}</b>" if each.bold else escape(each.text)
        note = f" <small>{escape(each.note)}</small>" if each.note else ""
        return f"<{tag}{' class=label' * (column < table.labels)}>{text}{note}</{tag}>"

    def line(tag: str, cells: list[Cell]) -> str:
        return f"<tr>{''.join(cell(tag, *each) for each in enumerate(cells))}</tr>"

    body = "\n".join(line("td", row) for row in table.rows)
    return (
        f"<figure class=table><figcaption>{escape(table.caption)}</figcaption><table>"
        f"<thead>{line('th', list(map(Cell, table.header)))}</thead>\n<tbody>{body}</tbody>"
        "</table></figure>"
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
