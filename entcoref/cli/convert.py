"""`entcoref convert`: one format to another."""

import argparse

from entcoref.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder or -")
    options.add_input_options(parser)
    options.add_record_options(parser)
    options.add_output_options(parser)


def run(arguments: argparse.Namespace) -> int:
    inputs = options.open_inputs(arguments)
    options.write_output(inputs, arguments)
    return inputs.status()
