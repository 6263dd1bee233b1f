from pathlib import Path

import pytest


@pytest.fixture
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture
def toy(samples):
    """CoNLL-U with multiword tokens, a zero, a discontinuous mention, Bridge and SplitAnte."""
    return samples / "es_toy-corefud-dev.conllu"


@pytest.fixture
def chains():
    """A document's entities, each as the texts of its mentions."""
    return lambda document: [[m.text for m in entity.mentions] for entity in document.entities]


@pytest.fixture
def validate():
    """The errors that the Universal Dependencies validator finds in a file."""
    validator = pytest.importorskip("udtools.validator")

    def errors(path):
        checker = validator.Validator(lang="ud", level=2, check_coref=True, output=None)
        state = checker.validate_files([str(path)])
        return [] if state.passed() else [str(state)]

    return errors
