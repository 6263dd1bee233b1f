"""A released import path."""

from entcoref.errors import NeedsParse
