"""The errors that a user can cause. Each message says what is wrong, where, and what to do."""

import warnings


class EntcorefError(Exception):
    """The base of every error that a user can cause."""


class FormatError(EntcorefError):
    """A file or a text cannot be read or written as asked."""


class CorpusError(EntcorefError):
    """A corpus cannot be found, downloaded or loaded."""


class ScoreError(EntcorefError):
    """A key and a response cannot be compared."""


class ConfigError(EntcorefError):
    """A setting is unknown or has an impossible value."""


class ModelError(EntcorefError):
    """A model or its encoder cannot be loaded, or cannot do what was asked."""


class NeedsParse(ModelError):
    """The architecture or the detector reads a dependency parse, and the input has none."""


class StreamError(EntcorefError):
    """A stream is closed, or its saved state cannot be used."""


class TrainingError(EntcorefError):
    """A training run cannot start or go on."""


class EntcorefWarning(UserWarning):
    """The result is usable, but something was dropped, skipped or assumed."""


def warn(message: str) -> None:
    warnings.warn(message, EntcorefWarning, stacklevel=3)
