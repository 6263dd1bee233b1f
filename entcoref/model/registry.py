"""The names of architectures and detectors. Each is imported only when it is used."""

from importlib import import_module
from typing import TypeVar

from entcoref.errors import ConfigError
from entcoref.runtime.settings import suggest

T = TypeVar("T")
ARCHITECTURES = {
    "entity-gru": "entcoref.architectures.entity_ranking.model:EntityRanker",
    "entity-mean": "entcoref.architectures.entity_mean:EntityMean",
    "mention-ranking": "entcoref.architectures.mention_ranking:MentionRanker",
    "mention-pair": "entcoref.architectures.mention_pair:MentionPair",
    "cluster-merging": "entcoref.architectures.cluster_merging:ClusterMerger",
    "e2e": "entcoref.architectures.e2e:EndToEnd",
    "features": "entcoref.architectures.features.classifier:FeatureClassifier",
    "string-match": "entcoref.architectures.string_match:StringMatch",
}
DETECTORS = {
    "head": "entcoref.detectors.head:HeadDetector",
    "span": "entcoref.detectors.span:SpanDetector",
    "tagging": "entcoref.detectors.tagging:TaggingDetector",
    "parse": "entcoref.detectors.parse:ParseDetector",
}


def find(name: str, known: dict[str, str], base: type[T], key: str) -> type[T]:
    """The class with this name: one of ours, or `module:Class` from outside the package."""
    if name not in known and ":" not in name:
        raise ConfigError(f"{key} cannot be {name!r}; {suggest(name, known)}")
    module, _, attribute = known.get(name, name).partition(":")
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError) as error:
        raise ConfigError(f"{key} {name!r} cannot be imported: {error}") from None
    if not (isinstance(found, type) and issubclass(found, base)):
        raise ConfigError(f"{key} {name!r} is not a subclass of {base.__name__}")
    return found
