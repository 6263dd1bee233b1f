"""Print the figures of the model cards.

python scripts/evaluate.py --data ../shared/data                 # every bundled model
python scripts/evaluate.py --data ../shared/data --model runs/en --only gum long
"""

import argparse
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import entcoref
from entcoref import Document, Resolver
from entcoref.cli.model_options import keep_compilations
from entcoref.evaluation.alignment import project
from entcoref.evaluation.calibration import expected_calibration_error
from entcoref.evaluation.length import main_characters, name_shares, pieces
from entcoref.evaluation.probes import probe

Figures = Iterator[tuple[str, float | str]]
CHARACTERS = ("Elizabeth", "Darcy", "Jane", "Bingley", "Wickham", "Lydia")


def dev(data: Path, corpus: str) -> list[Document]:
    return list(entcoref.read(data / "corefud" / corpus / f"{corpus}-corefud-dev.conllu"))


def from_raw_text(resolver: Resolver, key: list[Document], style: str | None) -> list[Document]:
    found = resolver.pipe((document.text for document in key), style=style)
    return [
        project(replace(ours, id=theirs.id), theirs)
        for ours, theirs in zip(found, key, strict=True)
    ]


def gum(resolver: Resolver, data: Path) -> Figures:
    key = dev(data, "en_gum")
    response = list(resolver.pipe(key, style="en_gum"))
    yield "GUM dev, head match", entcoref.score(key, response).conll
    yield "GUM dev, exact match", entcoref.score(key, response, match="exact").conll
    yield "GUM dev, with singletons", entcoref.score(key, response, singletons=True).conll
    yield "GUM dev, calibration error", f"{expected_calibration_error(key, response):.3f}"


def raw(resolver: Resolver, data: Path) -> Figures:
    key = dev(data, "en_gum")
    yield "GUM dev, raw text", entcoref.score(key, from_raw_text(resolver, key, "en_gum")).conll


def litbank(resolver: Resolver, data: Path) -> Figures:
    key = dev(data, "en_litbank")
    yield "LitBank dev", entcoref.score(key, resolver.pipe(key, style="en_litbank")).conll


def long(resolver: Resolver, data: Path) -> Figures:
    whole = list(entcoref.read(data / "conll2012" / "en_fantasy-long-dev.conll"))
    views = {
        "whole": whole,
        "in 2,000-word pieces": [piece for text in whole for piece in pieces(text, 2000)],
        "whole, 15 main entities": [main_characters(text, 15) for text in whole],
    }
    for name, key in views.items():
        response = resolver.pipe(key, gold_mentions=True)
        yield f"FantasyCoref, gold mentions, {name}", entcoref.score(key, response).conll
    yield "FantasyCoref, found mentions, whole", entcoref.score(whole, resolver.pipe(whole)).conll


def names(resolver: Resolver, data: Path) -> Figures:
    (book,) = entcoref.read(data / "books" / "pride_and_prejudice.txt")
    for name, found in name_shares(resolver(book), CHARACTERS).items():
        yield (
            f"Pride and Prejudice, {name}",
            (f"{100 * found.share:.1f} of {found.occurrences} in entity {found.entity}"),
        )


def probes(resolver: Resolver, data: Path) -> Figures:
    for name, path in [
        ("gap", "gap/gap-development.tsv"),
        ("winobias", "winobias"),
        ("winogender", "winogender/all_sentences.tsv"),
        ("winograd", "winograd/en_wsc273.tsv"),
    ]:
        yield name, f"\n{probe(name, data / 'challenges' / path, resolver)}"


def languages(resolver: Resolver, data: Path) -> Figures:
    trained = []
    for corpus in "fr_democrat", "es_ancora", "ko_ecmt":
        key = dev(data, corpus)
        scores = entcoref.score(key, resolver.pipe(key, style=corpus))
        from_raw = entcoref.score(key, from_raw_text(resolver, key, corpus))
        trained.append(scores.conll)
        yield f"{corpus} dev", scores.conll
        yield f"{corpus} dev, raw text", from_raw.conll
        if corpus == "es_ancora":
            yield "es_ancora dev, zero score", scores.zero.f1
            yield "es_ancora dev, zero score, raw text", from_raw.zero.f1
    yield "average of the three", sum(trained) / len(trained)
    key = dev(data, "ru_rucor")
    yield "ru_rucor dev, neutral style", entcoref.score(key, resolver.pipe(key)).conll
    yield (
        "winograd, French",
        f"\n{probe('winograd', data / 'challenges/winograd/fr_wsc.tsv', resolver)}",
    )


PARTS: dict[str, Callable[[Resolver, Path], Figures]] = {
    part.__name__: part for part in (gum, raw, litbank, long, names, probes, languages)
}
ENGLISH = ["gum", "raw", "litbank", "long", "names", "probes"]
BUNDLED = {"en": ENGLISH, "en-fast": ENGLISH, "multilingual": ["languages", "gum"]}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", nargs="+", default=list(BUNDLED))
    parser.add_argument("--only", nargs="+", choices=list(PARTS))
    parser.add_argument("--precision", default="auto")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", entcoref.EntcorefWarning)
    keep_compilations()
    for model in arguments.model:
        resolver = entcoref.load(model, precision=arguments.precision)
        for part in arguments.only or BUNDLED.get(model, ENGLISH):
            for name, value in PARTS[part](resolver, arguments.data):
                shown = value if isinstance(value, str) else f"{100 * value:.1f}"
                print(f"{model}: {name}: {shown}", flush=True)


if __name__ == "__main__":
    main()
