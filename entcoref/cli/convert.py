"""`entcoref convert`: one format to another."""

import argparse

from entcoref.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder or -")
    options.add_input_options(parser)
    options.add_output_options(parser)


def run(arguments: argparse.Namespace) -> None:
    options.write_output(options.read_inputs(arguments.inputs, arguments), arguments)
