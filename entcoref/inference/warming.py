"""Compiling ahead of time, by sending every shape that a stream can meet through the engine."""

import jax
import numpy as np

from entcoref.discourse.ledger import Hint
from entcoref.encoder.running import HALF_ROW, padded_length
from entcoref.encoder.windows import Rows, Window
from entcoref.inference.engine import Engine, padded_count
from entcoref.inference.guidance import FEW, Guide
from entcoref.representation.mentions import UNKNOWN, Spans


def warm_up(engine: Engine) -> None:
    config, linker = engine.model.config, engine.model.network.linker
    limit = config.encoder.window
    lengths = {padded_length(length, limit) for length in range(1, limit + 1)}
    lengths.add(min(HALF_ROW, limit))
    for (encoded,) in [engine.encode([_window(length)], [0], 1) for length in sorted(lengths)]:
        encoded.scores()
    ways = {config.decoding.discourse}
    for count in sorted({padded_count(count) for count in range(limit + 1)}):
        unknown, none = np.full(count, UNKNOWN, np.int32), np.zeros(count, np.int32)
        spans = Spans(none, unknown, unknown, none, none, none + 1.0, none == 0)
        for guided in ways | ({True} if linker.takes_priors else set()):  # a cast is guided too
            for first_word in 0, 1:
                lane = encoded._replace(window=encoded.window._replace(first_word=first_word))
                state = None if guided else engine.initial_state(1)
                (found,) = engine.decide(state, [(lane, spans)], guided=guided)[1]
            if guided and found and found.mentions:
                guide = Guide(engine)
                for guide.discourse.state.opened in 0, FEW:  # each width of the memory
                    guide.state = engine.memories(True).rounded(guide.state)
                    guide.ranker(found.mentions)([Hint(0)], [])
    jax.block_until_ready(engine.memories(False).rounded(engine.initial_state(1)))


def _window(length: int) -> Window:
    table = np.zeros((len(Rows._fields), length), np.int32)
    Rows(*table).key[0] = 1
    return Window(table, np.zeros(1, np.int64), 0)
