"""fastcoref's side of scripts/benchmark.py. It runs in an environment of its own.

benchmark_fastcoref.py prepare FOLDER          print which weights could be had
benchmark_fastcoref.py FOLDER TEXTS.json SIZE...   time it at each batch size, and print the best
"""

import json
import resource
import sys
import time
from pathlib import Path

# Assumed for the head of biu-nlp/f-coref when its own config cannot be downloaded.
HEAD = {
    "max_span_length": 30,
    "top_lambda": 0.25,
    "ffnn_size": 1024,
    "dropout_prob": 0.3,
    "max_segment_len": 512,
}


def prepare(folder: Path) -> str:
    from fastcoref.coref_models.modeling_fcoref import FCorefModel
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    try:
        name, weights = "biu-nlp/f-coref", "its own weights"
        model = FCorefModel.from_pretrained(name, config=AutoConfig.from_pretrained(name))
    except OSError:
        name, weights = "distilbert/distilroberta-base", "distilroberta-base, untrained head"
        config = AutoConfig.from_pretrained(name)
        config.coref_head = HEAD
        model = FCorefModel(config)
        model.base_model.load_state_dict(AutoModel.from_pretrained(name).state_dict())
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(name, add_prefix_space=True).save_pretrained(folder)
    return weights


def measure(folder: str, texts: list[str], sizes: list[int]) -> dict[str, float]:
    import spacy
    from fastcoref import FCoref

    model = FCoref(folder, device="cpu", nlp=spacy.blank("en"), enable_progress_bar=False)
    model.predict(["Ada hid her notes."])
    seconds = {}
    for size in sizes:
        began = time.perf_counter()
        for result in model.predict(texts, max_tokens_in_batch=size):
            result.get_clusters()
        seconds[size] = time.perf_counter() - began
    best = min(seconds, key=seconds.__getitem__, default=0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return {"seconds": seconds.get(best, 0), "batch": best, "peak": peak}


if __name__ == "__main__":
    if sys.argv[1] == "prepare":
        print(json.dumps({"weights": prepare(Path(sys.argv[2]))}))
    else:
        given = json.loads(Path(sys.argv[2]).read_text())
        print(json.dumps(measure(sys.argv[1], given, [int(size) for size in sys.argv[3:]])))
