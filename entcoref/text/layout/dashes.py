"""Whether lines that open with a dash are speech, as in much fiction, or the items of a list."""

import re

from entcoref.text.dashed import opens_tag
from entcoref.text.layout.context import Context
from entcoref.text.layout.lines import Line, Lines
from entcoref.text.layout.passages import Markup
from entcoref.text.lexicon import word_lists

_DASH = re.compile(r"(?:[—–―]|--(?!-)|-(?= ))\s*(?=[\w¿¡'’.…])")
_AFTER_PAUSE = re.compile(r"(?:[,?!…]\s|[—–―]\s?|\s--?\s?)(\w+)(?:\s(\w+))?(?:\s(\w+))?")
_WORD = re.compile(r"(?!t-)\w+'?")  # less the *t* of *cria-t-il*
_TAG = 40  # characters
_RUNS_ON = re.compile(r"[?!]\s(?:[—–―]\s?)?[a-z]|\s[—–―][a-z]")


def read_dash(context: Context, lines: Lines, line: Line, markup: Markup) -> None:
    """Begin a paragraph of speech, if this line does."""
    if not line.first or context.passage.kind not in ("narration", "dashes"):
        return
    before = context.prose
    is_wrapped = before and not context.blank and not before.is_finished
    if is_wrapped or not _DASH.match(line.text):
        return
    if not context.dashes:
        dashed = [line, *(each for each in lines.following(line) if _DASH.match(each.text))]
        asks = line.text[0] != "-" and any(each.text.endswith("?") for each in dashed[:-1])
        context.dashes = asks or any(_has_tag(each.text) for each in dashed)
    if context.dashes:
        context.frame = context.frame._replace(passage=context.passage._replace(kind="dashes"))
        context.show(line.start, markup)


def _has_tag(text: str) -> bool:
    """*— I am, said Owen.* In any language, a question that goes on in lower case has one."""
    verbs = word_lists("en", "speech")["verbs"]
    for found in _AFTER_PAUSE.finditer(text, 2):
        is_last = not text[found.end() :].strip(".")
        if found[1] in verbs or (not verbs.isdisjoint(found.groups()) and is_last):
            return True
        if opens_tag(_WORD.findall(text, found.start(1), found.end() + _TAG), with_subject=True):
            return True
    return text[:2] != "- " and bool(_RUNS_ON.search(text, 2))
