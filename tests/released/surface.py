"""Describes the public names, the commands and the JSON keys of whichever entcoref is imported."""

import argparse
import dataclasses
import inspect
from importlib import import_module

# What the manual of the release calls public, by the module that has it today.
PUBLIC = {
    "entcoref": """Document EntcorefError EntcorefWarning Entity Mention Resolver Sentence Stream
        Word load load_corpus read score write""",
    "entcoref.architectures.base": "Architecture Gold",
    "entcoref.cli": "main",
    "entcoref.config": "DecodingConfig NetworkConfig",
    "entcoref.corpora": "features find_corpora load_corpus to_document to_row",
    "entcoref.detectors.base": "Coverage Detector",
    "entcoref.errors": "NeedsParse",
    "entcoref.evaluation.alignment": "project",
    "entcoref.evaluation.calibration": "expected_calibration_error mention_outcomes",
    "entcoref.evaluation.matching": "match_mentions",
    "entcoref.evaluation.metrics": """Blanc Score b_cubed blanc ceaf_e ceaf_m chains_from_pairs
        lea muc""",
    "entcoref.evaluation.probes": "Estimate Report probe",
    "entcoref.evaluation.scorer": "macro_average score",
    "entcoref.evaluation.significance": "document_counts paired_bootstrap",
    "entcoref.formats": "parse read write",
    "entcoref.inference.stream": "MentionEvent MergeEvent",
    "entcoref.linking": "KnowledgeBase",
    "entcoref.representation.mentions": "Mentions Spans",
    "entcoref.representation.words": "Words",
    "entcoref.spacy_component": "make_component realign",
    "entcoref.views.page": "notebook_html write_comparison write_page",
    "entcoref.views.terminal": "write_highlighted",
}
# Users get these from `load`, `stream` and `read`, and never call the class.
NOT_CONSTRUCTED = {"Resolver", "Stream", "KnowledgeBase"}


def parameters(function):
    """Each parameter's name, kind and default."""
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(function).parameters.values()
    ]


def describe(name, thing):
    """The parameters of a function, or of a class and its methods. An attribute has None."""
    if not inspect.isclass(thing):
        return {"": parameters(thing)}
    ours = [each for each in thing.__mro__ if each.__module__.startswith("entcoref")]
    members = {member for each in ours for member in vars(each) if not member.startswith("_")}
    members |= {"__call__"} & {member for each in ours for member in vars(each)}
    if dataclasses.is_dataclass(thing):
        members |= {field.name for field in dataclasses.fields(thing)}
    described = {
        member: parameters(value) if inspect.isroutine(value) else None
        for member in sorted(members)
        for value in [getattr(thing, member, None)]
    }
    if name not in NOT_CONSTRUCTED and not issubclass(thing, BaseException):
        described[""] = parameters(thing.__init__ if "Module" in repr(thing.__mro__) else thing)
    return described


def names():
    return {
        f"{module}:{name}": describe(name, getattr(import_module(module), name))
        for module, listed in PUBLIC.items()
        for name in listed.split()
    }


def commands():
    """For each command, what each flag or positional argument takes."""
    from entcoref import cli

    found = {}

    def visit(command, parser):
        found[command], position = {}, 0
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                for name, inner in action.choices.items():
                    visit(f"{command} {name}", inner)
                continue
            position += not action.option_strings
            for flag in action.option_strings or [f"argument {position}"]:
                found[command][flag] = {
                    "nargs": action.nargs,
                    "required": action.required,
                    "default": repr(action.default),
                    "choices": action.choices and sorted(action.choices),
                }

    for command in cli.COMMANDS:
        parser = argparse.ArgumentParser()
        import_module(f"entcoref.cli.{command}").add_arguments(parser)
        visit(command, parser)
    return found


def keys(value, prefix=""):
    """The path of each key in a piece of JSON."""
    if isinstance(value, list):
        return {path for item in value for path in keys(item, prefix)}
    if isinstance(value, dict):
        inner = (keys(item, f"{prefix}{key}.") for key, item in value.items())
        return {prefix + key for key in value}.union(*inner)
    return set()
