"""`entcoref models`."""

import argparse

from entcoref import pretrained
from entcoref.cli.corpus import print_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(arguments: argparse.Namespace) -> None:
    rows = [("Model", "Also", "Size", "Languages", "Licence")]
    for name, model in pretrained.MODELS.items():
        size = (pretrained.FOLDER / name / "model.safetensors").stat().st_size
        also = model.line if pretrained.newest()[model.line] == name else ""
        rows.append((name, also, f"{size / 1e6:.1f} MB", model.languages, model.licence))
    print_table(rows, labels=len(rows[0]))
