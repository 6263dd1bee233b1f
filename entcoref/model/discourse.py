"""The discourse's weights on disk: the bundled ones, and those in a model's own folder."""

from functools import cache
from pathlib import Path

from entcoref import pretrained
from entcoref.architectures.entity_ranking.weighing import DiscourseWeights, Layers
from entcoref.errors import ModelError
from entcoref.model.archive import read_archive, write_archive
from entcoref.model.network import named_arrays, with_arrays

DISCOURSE = "discourse.safetensors"
KIND, FORMAT_VERSION = "discourse", 1  # the version says what each feature means


@cache
def bundled_discourse() -> DiscourseWeights:
    return read_discourse(pretrained.FOLDER / DISCOURSE)


def read_discourse(path: Path) -> DiscourseWeights:
    arrays, _ = read_archive(path, KIND, FORMAT_VERSION, ModelError)
    layers = Layers(*Layers._fields)  # type: ignore[arg-type]
    return with_arrays(DiscourseWeights(layers, layers), arrays)


def write_discourse(weights: DiscourseWeights | None, path: Path) -> None:
    """With None, no other model's weights are left there."""
    if weights:
        write_archive(path, KIND, FORMAT_VERSION, named_arrays(weights), {})
    else:
        path.unlink(missing_ok=True)
