"""Compiling ahead of time, by sending every shape that a stream can meet through the engine."""

import jax
import numpy as np

from entcoref.architectures.entity_ranking.model import EntityRanker
from entcoref.cues.items import Item, Sort, Voice
from entcoref.cues.reader import Laid
from entcoref.encoder.running import HALF_ROW, padded_length
from entcoref.encoder.windows import Rows, Window
from entcoref.inference import states
from entcoref.inference.engine import Engine, padded_count, padded_row
from entcoref.inference.follower import Prepared
from entcoref.representation.mentions import UNKNOWN, Spans

ITEMS = 2  # for each subword, at the most: a turn of one word has two queries and two mentions


def warm_up(engine: Engine) -> None:
    config, encoder = engine.model.config, engine.encoder
    limit = config.encoder.window
    lengths = {padded_length(length, limit) for length in range(1, limit + 1)}
    lengths.add(min(HALF_ROW, limit))
    for (encoded,) in [encoder.encode([_window(length)], [0], 1) for length in sorted(lengths)]:
        encoded.scores()
    follows = isinstance(engine.model.network.linker, EntityRanker)  # for a cast, at the least
    for count in sorted({padded_count(count) for count in range(limit + 1)}):
        unknown, none = np.full(count, UNKNOWN, np.int32), np.zeros(count, np.int32)
        spans = Spans(none, unknown, unknown, none, none, none + 1.0, none == 0)
        for first_word in 0, 1:
            lane = encoded._replace(window=encoded.window._replace(first_word=first_word)), spans
            if not config.decoding.discourse:
                state, _ = engine.decide(engine.initial_state(1), [lane])
                jax.block_until_ready(states.rounded(state))
        found = next(engine.describe([lane])) if follows else None
    query = Item(Sort.SPEAKER, 0, Voice.TURN, Voice.TURN, is_query=True)
    for count in sorted({0, *map(padded_row, range(ITEMS * limit + 1))}):
        if found:
            row = Prepared(found, Laid([query] * count, {}, []), first_word=0)
            state, _ = engine.follow(engine.initial_state(1, True), [row])
            jax.block_until_ready(states.rounded(state))


def _window(length: int) -> Window:
    table = np.zeros((len(Rows._fields), length), np.int32)
    Rows(*table).key[0] = 1
    return Window(table, np.zeros(1, np.int64), 0)
