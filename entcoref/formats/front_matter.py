"""The settings at the top of a Markdown page, told apart from prose between two rules."""

import re

_FENCED = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*(?:\r\n?+|\n)(.*?[\r\n])(?:\1|\.\.\.)[ \t]*(?![^\r\n])", re.DOTALL
)
_FIELD = re.compile(r"""(?P<key>"[^"]*"|'[^']*'|[\w$@][\w./: -]*?):(?:\s+(?P<value>.*))?$""")
# Lines of YAML that start no field: blank or indented ones, comments, and the rest of a list.
_OTHER_YAML = re.compile(r"$|[\s#\]}]|-(?:\s|$)")


def front_matter_end(text: str) -> int:
    """The offset where a page's YAML or TOML front matter ends, or 0 if it has none."""
    found = _FENCED.match(text)
    return found.end() if found and (found[1] == "+++" or _is_yaml(found[2].splitlines())) else 0


def _is_yaml(lines: list[str]) -> bool:
    """Parsing would not tell: `Ann said: I am leaving.` is valid YAML too."""
    found = [_FIELD.match(line.rstrip()) for line in lines if not _OTHER_YAML.match(line)]
    fields = list(filter(None, found))
    if not lines[0].strip() or len(fields) < len(found):
        return False
    if any(not field["key"][0].isupper() and " " not in field["key"] for field in fields):
        return True
    # Keys such as `Title` or `Last updated` could be prose, so their values and layout decide.
    has_paragraphs = "\n\n" in "\n".join(map(str.strip, lines)).strip()
    values = [field["value"].rstrip("\"'”’*_") for field in fields if field["value"]]
    return not has_paragraphs and not all(value.endswith((".", "!", "?")) for value in values)
