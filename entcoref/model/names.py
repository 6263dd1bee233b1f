"""A released import path."""

from entcoref.representation.names import *
