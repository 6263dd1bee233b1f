"""`[model.options]` belongs to the architecture, and its table `detector` to the detector."""

from typing import Any, TypeVar

from entcoref.errors import ConfigError
from entcoref.model.config import NetworkConfig
from entcoref.settings import fill

T = TypeVar("T")


def linker_options(kind: type[T], config: NetworkConfig) -> T:
    return fill(kind, _own(config), "model.options.")


def detector_options(kind: type[T], config: NetworkConfig) -> T:
    return fill(kind, config.options.get("detector", {}), "model.options.detector.")


def refuse_linker_options(config: NetworkConfig) -> None:
    if given := _own(config):
        raise ConfigError(f"model.options.{min(given)}: {config.architecture} has no options")


def refuse_detector_options(config: NetworkConfig) -> None:
    if config.options.get("detector"):
        raise ConfigError(f"model.options.detector: {config.detector} has no options")


def _own(config: NetworkConfig) -> dict[str, Any]:
    return {key: config.options[key] for key in config.options if key != "detector"}
