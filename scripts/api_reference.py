"""Write docs/api.md from the signatures and docstrings of the public names.

python scripts/api_reference.py

It reads the source and imports none of it, so it needs no extra. A test fails until it has been run
after a change to a public signature or docstring.
"""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/api.md"
WIDTH = 100

# What the manual calls public: for each module, the page that explains it and its names.
# `*` is the module's `__all__`.
PUBLIC = {
    "entcoref": ("resolving.md", "*"),
    "entcoref.formats": ("formats.md", "parse"),
    "entcoref.corpora": ("corpora.md", "find_corpora to_document to_row features"),
    "entcoref.linking": ("linking.md", "*"),
    "entcoref.integrations.langchain": ("passages.md", "*"),
    "entcoref.integrations.llama_index": ("passages.md", "*"),
    "entcoref.spacy_component": ("spacy.md", "*"),
    "entcoref.views.page": ("viewing.md", "write_page write_comparison notebook_html"),
    "entcoref.views.terminal": ("viewing.md", "write_highlighted"),
    "entcoref.evaluation.metrics": (
        "scoring.md",
        "muc b_cubed ceaf_e ceaf_m lea blanc chains_from_pairs Score Blanc",
    ),
    "entcoref.evaluation.scorer": ("scoring.md", "macro_average"),
    "entcoref.evaluation.matching": ("scoring.md", "match_mentions"),
    "entcoref.evaluation.significance": ("scoring.md", "document_counts paired_bootstrap"),
    "entcoref.evaluation.alignment": ("scoring.md", "project"),
    "entcoref.evaluation.calibration": (
        "scoring.md",
        "expected_calibration_error mention_outcomes",
    ),
    "entcoref.evaluation.probes": ("probes.md", "probe Report Estimate"),
    "entcoref.architectures.base": (
        "extending.md",
        "Architecture IncrementalArchitecture Decision Gold",
    ),
    "entcoref.detectors.base": ("extending.md", "Detector Coverage"),
    "entcoref.representation.mentions": ("extending.md", "Mentions Spans"),
    "entcoref.representation.words": ("extending.md", "Words"),
    "entcoref.config": ("training.md", "NetworkConfig DecodingConfig"),
    "entcoref.errors": ("extending.md", "NeedsParse"),
}
# Classes that users are handed but never import, under the name that hands them out.
RESULTS = {
    "Document": "Chunk Edit",
    "Stream": "Turn KnownEntity MentionEvent MergeEvent QuotationEvent",
    "score": "Scores",
}
PRIVATE = {
    "Document.source",
    "KnowledgeBase.__init__",
    "Resolver.__init__",
    "Stream.__init__",
    "CorefNodeParser.class_name",
}
OPERATORS = "__init__", "__call__", "__add__", "__len__"

INTRODUCTION = """# Python reference

Every [public name](resolving.md#what-is-public), with its signature and its docstring.
`python scripts/api_reference.py` writes this page: edit the docstrings, and run that.

<!-- fmt:off -->"""

Definition = ast.ClassDef | ast.FunctionDef


@cache
def source(module: str) -> tuple[ast.Module, list[str]]:
    path = ROOT.joinpath(*module.split("."))
    text = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text("utf-8")
    return ast.parse(text), text.split("\n")


def find(module: str, name: str) -> tuple[str, Definition]:
    """The module that defines a name, and the definition, by following imports."""
    tree, _ = source(module)
    for node in tree.body:
        if isinstance(node, Definition) and node.name == name:
            return module, node
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and name in (each.name for each in node.names):
            return find(node.module or "", name)
    raise SystemExit(f"{module} has no {name}: bring the lists in {Path(__file__).name} up to date")


def names_of(module: str) -> list[str]:
    _, names = PUBLIC[module]
    if names != "*":
        return names.split()
    assignments = (each for each in source(module)[0].body if isinstance(each, ast.Assign))
    return next(ast.literal_eval(e.value) for e in assignments if e.targets[0].id == "__all__")


def code(node: ast.AST) -> str:
    return ast.unparse(node).replace("'", '"')


def signature(function: ast.FunctionDef, owner: str = "") -> str:
    """As it is called: a method without `self`, and a property without brackets."""
    decorators = {ast.unparse(each) for each in function.decorator_list}
    returns = code(function.returns).strip('"') if function.returns else "None"
    if decorators & {"property", "cached_property"}:
        return f"{owner}.{function.name}: {returns}"
    parts = list(parameters(function.args))[bool(owner) and "staticmethod" not in decorators :]
    name = f"{owner}.{function.name}".removesuffix(".__init__").lstrip(".")
    arrow = "" if function.name == "__init__" else f" -> {returns}"
    if len(line := f"{name}({', '.join(parts)}){arrow}") <= WIDTH:
        return line
    return "".join([f"{name}(\n", *(f"    {part},\n" for part in parts), f"){arrow}"])


def parameters(arguments: ast.arguments) -> Iterator[str]:
    def written(argument: ast.arg, default: ast.expr | None) -> str:
        return code(argument) + (f" = {code(default)}" if default else "")

    positional = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    yield from map(written, positional, defaults)
    if arguments.vararg or arguments.kwonlyargs:
        yield "*" + (ast.unparse(arguments.vararg) if arguments.vararg else "")
    yield from map(written, arguments.kwonlyargs, arguments.kw_defaults)
    if arguments.kwarg:
        yield "**" + ast.unparse(arguments.kwarg)


def attribute(field: ast.AnnAssign, lines: list[str]) -> Iterator[str]:
    """With its default, and the comments above it and beside it."""
    first = field.lineno - 1
    while lines[first - 1].lstrip().startswith("#"):
        first -= 1
    yield from lines[first : field.lineno - 1]
    default = field.value
    if isinstance(default, ast.Call) and ast.unparse(default.func) == "field":
        default = next((each.value for each in default.keywords if each.arg == "default"), None)
    elif isinstance(default, ast.Call) and ast.unparse(default.func) == "setting":
        default = default.args[0]  # the others are its bounds
    bare = code(ast.AnnAssign(field.target, field.annotation, default, simple=1))
    comment = lines[field.end_lineno - 1].encode()[field.end_col_offset :].decode()
    yield f"    {bare}{comment}"


def is_public(owner: str, name: str) -> bool:
    return (name in OPERATORS or name[0] != "_") and f"{owner}.{name}" not in PRIVATE


def entry(heading: str, definition: Definition) -> Iterator[str]:
    yield f"```python\n{heading}\n```"
    if docstring := ast.get_docstring(definition):
        yield docstring


def describe(module: str, name: str, level: int = 3) -> Iterator[str]:
    """The paragraphs for one name."""
    home, definition = find(module, name)
    yield f"{'#' * level} `{name}`"
    if isinstance(definition, ast.FunctionDef):
        yield from entry(signature(definition), definition)
    else:
        bases = ", ".join(map(ast.unparse, definition.bases))
        fields = [
            line
            for each in definition.body
            if isinstance(each, ast.AnnAssign) and is_public(name, ast.unparse(each.target))
            for line in attribute(each, source(home)[1])
        ]
        head = f"class {name}{f'({bases})' * bool(bases)}:{'' if fields else ' ...'}"
        yield from entry("\n".join([head, *fields]), definition)
        for each in definition.body:
            if isinstance(each, ast.FunctionDef) and is_public(name, each.name):
                yield from entry(signature(each, name), each)
    for result in RESULTS.get(name, "").split():
        yield from describe(home, result, level + 1)


def render() -> str:
    rows = ["| Module | Names | Explained in |", "|---|---|---|"]
    sections = []
    for module, (page, _) in PUBLIC.items():
        names = names_of(module)
        listed = ", ".join(f"`{name}`" for name in names)
        rows.append(f"| [`{module}`](#{module.replace('.', '')}) | {listed} | [{page}]({page}) |")
        sections += [f"## `{module}`", *(part for name in names for part in describe(module, name))]
    return "\n\n".join([INTRODUCTION, "\n".join(rows), *sections]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), "utf-8")
