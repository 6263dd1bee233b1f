"""A guide's memory on another device than the encoder, as it is beside an accelerator."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import sys

import jax

import entcoref
from entcoref.inference.memories import Memories

TURNS = ['"I admire you," said Ada.', "Charles waited there for her.", "He mended the boat."]


def talk(device):
    resolver = entcoref.load(sys.argv[1], precision="f32", discourse=True)
    engine = resolver._engine
    linker = engine.weights.network.linker
    engine._guided_memories = Memories(linker, "kept", engine._decodings[True], device)
    stream, events, places = resolver.stream(), [], set()
    for text in TURNS:
        stream = resolver.stream(resume=stream.dumps())
        events += stream.turn(text).events
        places |= {each.device for each in jax.tree.leaves(stream._guide.state)}
    return events, resolver(" ".join(TURNS)).to_dict(), places


first, second = jax.devices()
*beside, places = talk(second)
assert beside[0] and places == {second}
assert talk(None) == (*beside, {first})
"""


@pytest.mark.slow
def test_a_memory_stays_on_its_device_and_decides_the_same_there(model_folder):
    two = os.environ | {"JAX_PLATFORMS": "cpu", "JAX_NUM_CPU_DEVICES": "2"}
    subprocess.run([sys.executable, "-c", PROGRAM, model_folder], env=two, check=True)
