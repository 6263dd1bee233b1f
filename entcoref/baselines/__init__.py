"""The classic architectures and mention detectors, on the same encoder and mentions as ours."""

from entcoref.errors import ModelError


class NeedsParse(ModelError):
    """The architecture or the detector reads a dependency parse, and the input has none."""
