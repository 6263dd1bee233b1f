import pytest

from entcoref import EntcorefWarning
from entcoref.training.config import read_config
from entcoref.training.setup import first_model


@pytest.mark.parametrize(
    ("changes", "unknown"),
    [
        (
            ["model.detector=span", "model.options.detector.width=5", "model.options.depth=2"],
            "depth",
        ),
        (["model.architecture=string-match", "model.options.detector.width=5"], "detector.width"),
    ],
)
def test_an_option_that_nothing_reads_is_named(config_file, changes, unknown):
    with pytest.warns(EntcorefWarning) as said:
        first_model(read_config(config_file, changes), ["en_tales"])
    assert [str(each.message).split()[0] for each in said] == [f"model.options.{unknown}"]
