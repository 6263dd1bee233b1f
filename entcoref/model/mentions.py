"""A released import path."""

from entcoref.representation.mentions import *
