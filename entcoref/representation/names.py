"""A person's name as hashes: reading it from a mention, and comparing it with another."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from entcoref.encoder.subwords import key_of
from entcoref.representation.words import Words
from entcoref.text.lexicon.pronouns import HE, SHE
from entcoref.text.lexicon.titles import TITLES

PARTS = 3
# `Name.title` is 0, or a group's number, which saved streams hold. Any other title is its word's
# hash, so that *the King* is part of *King Lear*, with its gender's number in the lowest bits.
_NUMBERS = {"mr": 1, "mrs": 2, "miss": 3, "masculine": 4, "feminine": 5, None: 6}
_SIGNS, _BITS = (0, -1, 1, 1, -1, 1, 0), 3  # by number: 1 is feminine
_TITLES = {
    word: _NUMBERS[group] if group else key_of(word) >> _BITS << _BITS | _NUMBERS[gender]
    for word, (gender, group) in sorted(TITLES.items())
}
_KEYS = np.array([key_of(word + stop) for stop in ("", ".") for word in _TITLES], np.int32)
_CODES = np.array([*_TITLES.values()] * 2, np.int32)
_MASCULINE, _FEMININE = (np.array(list(map(key_of, forms)), np.int32) for forms in (HE, SHE))


class Name(NamedTuple):
    """All zeros is no name."""

    parts: Int[Array, "*names parts"]  # hashes of its words
    title: Int[Array, "*names"]
    votes: Float[Array, "*names"]  # mentions in this form, less half of those in others

    @classmethod
    def none(cls, *shape: int) -> "Name":
        parts = jnp.zeros((*shape, PARTS), jnp.int32)
        return cls(parts, jnp.zeros(shape, jnp.int32), jnp.zeros(shape))


def read_names(
    words: Words,
    head: Int[Array, " mentions"],
    inside: Bool[Array, "mentions places"],
    named: Bool[Array, " mentions"],
) -> Name:
    """A name is a mention's head and the capitalised words after it, less a title."""
    offset = words.position - words.position[head, None]

    def at(distance: int) -> Array:
        return jnp.where(inside & words.capital & (offset == distance), words.key, 0).sum(-1)

    run = jnp.stack([at(distance) for distance in range(PARTS + 1)], -1)
    run *= jnp.cumprod(run != 0, -1)
    own, before = (((keys[:, None] == _KEYS) * _CODES).sum(-1) for keys in (run[:, 0], at(-1)))
    # Some corpora make the title the head. But *King* is a name in *Mr. King Jr.*, and alone.
    titled = _is_grouped(own) | (own > 0) & (at(-1) == 0) & (run[:, 1] != 0)
    parts = jnp.where(titled[:, None], run[:, 1:], run[:, :-1]) * named[:, None]
    title = jnp.where(titled, jnp.maximum(own, before * _is_grouped(before)), before)
    has = parts[:, 0] != 0
    return Name(parts, title * has, has * 1.0)


def agreement(one: Name, others: Name) -> Float[Array, "*names"]:
    """1 where one name is part of the other, -1 where they differ, and 0 where one is missing."""
    clash = _is_grouped(one.title) & _is_grouped(others.title) & (one.title != others.title)
    clash |= _gender_of(one.title) * _gender_of(others.title) < 0
    agrees = (_is_within(one, others) | _is_within(others, one)) & ~clash
    return jnp.where(agrees, 1.0, -1.0) * (one.votes > 0) * (others.votes > 0)


def _is_within(inner: Name, outer: Name) -> Bool[Array, "*names"]:
    found = (inner.parts[..., None] == outer.parts[..., None, :]).any(-1) | (inner.parts == 0)
    return (found | (inner.parts >> _BITS == outer.title[..., None] >> _BITS)).all(-1)


def _is_grouped(title: Int[Array, "*names"]) -> Bool[Array, "*names"]:
    return (title > 0) & (title <= _NUMBERS["miss"])


def _gender_of(title: Int[Array, "*names"]) -> Int[Array, "*names"]:
    return jnp.array(_SIGNS)[title % (1 << _BITS)]


def renamed(old: Name, heard: Name) -> Name:
    """A slot's name after a mention. It follows the form that is used most, by a running vote.

    Keeping the fullest form instead would let *Elizabeth Bennet* agree with *Mrs. Bennet* for ever.
    """
    same = (heard.parts == old.parts).all() & (agreement(heard, old) > 0)
    takes = ~same & (heard.votes > old.votes)
    adds = (old.title == 0) | (abs(_gender_of(heard.title)) > abs(_gender_of(old.title)))
    return Name(
        jnp.where(takes, heard.parts, old.parts),
        jnp.where(takes | same & (adds | _is_grouped(heard.title)), heard.title, old.title),
        jnp.where(takes, heard.votes, old.votes + jnp.where(same, heard.votes, -heard.votes / 2)),
    )


def gender(
    name: Name, pronouns: Int[Array, "*names forms"], counts: Float[Array, "*names forms"] | float
) -> Float[Array, "*names"]:
    """Feminine titles and English pronouns, less masculine ones. A name alone says nothing."""
    spoken = jnp.isin(pronouns, _FEMININE) * 1.0 - jnp.isin(pronouns, _MASCULINE)
    return (spoken * counts).sum(-1) + _gender_of(name.title) * name.votes
