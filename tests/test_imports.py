"""What importing and using the package does to the program around it."""

import subprocess
import sys

import pytest

import entcoref


def output_of(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


def test_importing_reading_and_scoring_need_no_jax(corpus_folder):
    code = """if True:
        import sys, entcoref, entcoref.cli
        documents = list(entcoref.read(sys.argv[1]))
        assert entcoref.score(documents, documents).conll == 1
        assert entcoref.cli.main(["score", sys.argv[1], sys.argv[1]]) == 0
        print(sorted({"jax", "flax", "datasets", "torch"} & set(sys.modules)))
    """
    assert output_of(code, corpus_folder / "en_tales-dev.conllu")[-1] == "[]"


@pytest.mark.parametrize("command", ["resolve", "stream", "train"])
def test_help_imports_nothing_heavy(command):
    code = """if True:
        import atexit, sys, entcoref.cli
        atexit.register(lambda: print(sorted({"jax", "numpy"} & set(sys.modules))))
        entcoref.cli.main([sys.argv[1], "--help"])
    """
    assert output_of(code, command)[-1] == "[]"


@pytest.mark.slow
def test_using_a_model_changes_no_global_setting_and_needs_no_torch(model_folder):
    code = """if True:
        import os, sys
        import jax, flax.nnx, optax
        jax.devices()
        before = dict(jax.config.values), dict(os.environ)
        import entcoref
        assert entcoref.load(sys.argv[1])("Ada thanked him.").entities
        for then, now in zip(before, (jax.config.values, os.environ)):
            print([name for name in then if then[name] != now[name]])
        print(sorted({"torch", "transformers", "datasets"} & set(sys.modules)))
        print([name for name in os.environ if name not in before[1]])
    """
    assert output_of(code, model_folder) == ["[]"] * 4


def test_every_public_name_is_there():
    assert [getattr(entcoref, name).__name__ for name in entcoref.__all__] == entcoref.__all__
    assert not hasattr(entcoref, "Engine")
