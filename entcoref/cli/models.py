"""`entcoref models`: list the bundled models, or make some ready to start offline."""

import argparse
import logging
from pathlib import Path
from tempfile import TemporaryFile

from entcoref import pretrained
from entcoref.cli.corpus import print_table
from entcoref.cli.model_options import add_machine_options, open_model
from entcoref.errors import ConfigError
from entcoref.runtime.files import cache_folder

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--download",
        nargs="+",
        metavar="NAME",
        help="fetch and compile all that these models need, as when building a container",
    )
    add_machine_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.download:
        _download(arguments)
    else:
        _list()


def _download(arguments: argparse.Namespace) -> None:
    from entcoref.model.storage import load_record
    from entcoref.runtime.backend import compilations_folder

    for name in arguments.download:  # so that a wrong name is told before any encoder is fetched
        load_record(name)
    for name in arguments.download:
        resolver = open_model(name, arguments)
        for folder in filter(None, (cache_folder(), compilations_folder())):
            _require_writable(folder)
        log.info("Preparing %s", name)
        resolver.warm_up()
    log.info("Ready to run offline: %s", ", ".join(arguments.download))


def _require_writable(folder: Path) -> None:
    """Resolving goes on without a cache that it cannot write, but here that is the whole job."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ConfigError(f"the cache {folder} cannot be written: {error.strerror}") from None


def _list() -> None:
    rows = [("Model", "Also", "Size", "Languages", "Licence")]
    for name, model in pretrained.MODELS.items():
        size = (pretrained.FOLDER / name / "model.safetensors").stat().st_size
        also = model.line if pretrained.newest()[model.line] == name else ""
        rows.append((name, also, f"{size / 1e6:.1f} MB", model.languages, model.licence))
    print_table(rows, labels=len(rows[0]))
