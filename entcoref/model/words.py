"""A released import path."""

from entcoref.representation.words import *
