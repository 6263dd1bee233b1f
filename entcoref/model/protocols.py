"""A released import path."""

from entcoref.architectures.base import Architecture, Gold
from entcoref.detectors.base import Coverage, Detector
from entcoref.representation.mentions import Mentions, Spans
from entcoref.representation.words import Words
