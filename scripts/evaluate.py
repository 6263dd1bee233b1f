"""Print the figures of the model cards.

python scripts/evaluate.py --data data                 # every bundled model
python scripts/evaluate.py --model runs/en --only gum  # on what `entcoref corpus download` fetched

Texts that a model was trained on are left out, and a part whose data is absent is skipped. Both
are told on standard error.
"""

import argparse
import json
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from statistics import fmean
from types import ModuleType

import everyday
from data_folder import HELP, Absent, file, skipping
from long_texts import fates
from unseen import is_unseen_novel, unseen_documents, unseen_questions, warn_of_gaps

import entcoref
from entcoref import Document, Resolver
from entcoref.cli.model_options import keep_compilations
from entcoref.encoder.running import CachedLayers, states_folder
from entcoref.encoder.windows import Window
from entcoref.evaluation.alignment import project
from entcoref.evaluation.calibration import expected_calibration_error
from entcoref.evaluation.length import main_characters, pieces
from entcoref.evaluation.probes import gap, novel, winobias, winogender, winograd
from entcoref.evaluation.probes.questions import ask
from entcoref.inference.encoding import Encoded, WindowEncoder
from entcoref.inference.engine import Engine
from entcoref.model.network import encoder_arrays
from entcoref.model.storage import Model, load_model, load_record

Figures = Iterator[tuple[str, float | str]]
NO_NAMES = {"name_penalty": 0, "name_bonus": 0}
AVERAGED = "fr_democrat", "es_ancora", "ko_ecmt"
# How mentions are matched. Our Norwegian, Dutch and German files give no heads.
LANGUAGES = dict.fromkeys([*AVERAGED, "ru_rucor"], "head") | dict.fromkeys(
    ["no_narc", "nl_openboek", "de_drama", "de_potsdam"], "exact"
)


class Remembering(WindowEncoder):
    """Encodes each window once, since most figures read the same texts in another way."""

    def __init__(self, model: Model, precision: str, states: Path | None) -> None:
        super().__init__(model, precision)
        if states:
            folder = states_folder(states, model.pretrained, encoder_arrays(model.network))
            frozen = CachedLayers(model.pretrained, 0, states_folder(states, model.pretrained))
            plain = WindowEncoder(model, precision, frozen)
            stored = CachedLayers(model.pretrained, 0, folder, plain.adapt)
            self._weights = plain.weights._replace(frozen=stored, trained=[])
        self.seen: dict[tuple[int, bytes], Encoded] = {}

    def encode(self, windows: Sequence[Window], styles: Sequence[int], lanes: int) -> list[Encoded]:
        if lanes > 1:  # an accelerator's lanes must share one batch
            return super().encode(windows, styles, lanes)
        keys = [(style, each.table.tobytes()) for style, each in zip(styles, windows, strict=True)]
        new = {key: each for key, each in zip(keys, windows, strict=True) if key not in self.seen}
        encoded = super().encode(list(new.values()), [style for style, _ in new], 1)
        self.seen.update(zip(new, encoded, strict=True))
        return [self.seen[key] for key in keys]


def tuned(resolver: Resolver, **decoding: float) -> Resolver:
    """The same resolver, with the same encoded windows, under other decoding settings."""
    model = resolver._engine.model
    config = replace(model.config, decoding=replace(model.config.decoding, **decoding))
    engine = Engine(replace(model, config=config), "auto")
    engine.encoder = resolver._engine.encoder
    return Resolver(engine)


def from_raw_text(resolver: Resolver, key: list[Document], style: str | None) -> list[Document]:
    found = resolver.pipe((document.text for document in key), style=style)
    return [
        project(replace(ours, id=theirs.id), theirs)
        for ours, theirs in zip(found, key, strict=True)
    ]


def gum(resolver: Resolver, data: Path | None) -> Figures:
    key = unseen_documents(resolver, data, "en_gum")
    response = list(resolver.pipe(key, style="en_gum"))
    yield "GUM dev, head match", entcoref.score(key, response).conll
    yield "GUM dev, exact match", entcoref.score(key, response, match="exact").conll
    yield "GUM dev, with singletons", entcoref.score(key, response, singletons=True).conll
    yield "GUM dev, calibration error", f"{expected_calibration_error(key, response):.3f}"


def curve(resolver: Resolver, data: Path | None) -> Figures:
    key = unseen_documents(resolver, data, "en_gum")
    for threshold in 0, 0.5, 0.7, 0.8, 0.9:
        scores = entcoref.score(key, tuned(resolver, link_threshold=threshold).pipe(key))
        figures = scores.muc.precision, scores.muc.recall, scores.conll
        name = f"GUM dev, link threshold {threshold}: MUC precision, MUC recall, CoNLL F1"
        yield name, " ".join(f"{100 * figure:.1f}" for figure in figures)


def raw(resolver: Resolver, data: Path | None) -> Figures:
    key = unseen_documents(resolver, data, "en_gum")
    yield "GUM dev, raw text", entcoref.score(key, from_raw_text(resolver, key, "en_gum")).conll


def litbank(resolver: Resolver, data: Path | None) -> Figures:
    key = unseen_documents(resolver, data, "en_litbank")
    yield "LitBank dev", entcoref.score(key, resolver.pipe(key, style="en_litbank")).conll


def long(resolver: Resolver, data: Path | None) -> Figures:
    whole = unseen_documents(resolver, data, "en_fantasy")
    views = {
        "whole": whole,
        "in 2,000-word pieces": [piece for text in whole for piece in pieces(text, 2000)],
        "whole, 15 main entities": [main_characters(text, 15) for text in whole],
    }
    for name, key in views.items():
        response = resolver.pipe(key, gold_mentions=True)
        yield f"FantasyCoref, gold mentions, {name}", entcoref.score(key, response).conll
    yield "FantasyCoref, found mentions, whole", entcoref.score(whole, resolver.pipe(whole)).conll


def memory(resolver: Resolver, data: Path | None) -> Figures:
    """Why a long text goes wrong, and what the memory's size and merging have to do with it."""
    whole = unseen_documents(resolver, data, "en_fantasy")
    main = [main_characters(text, 15) for text in whole]
    rules = NO_NAMES, {"gender_penalty": 0, "gender_bonus": 0}, {"merge_threshold": 1}
    for settings in {}, *rules, {"slots": 32}, {"slots": 2048}:
        variant = tuned(resolver, **settings)
        found = list(variant.pipe(whole, gold_mentions=True))
        label = f"FantasyCoref, gold mentions, {settings or 'as shipped'}"
        yield f"{label}, all entities", entcoref.score(whole, found).conll
        yield (
            f"{label}, 15 main",
            entcoref.score(main, variant.pipe(main, gold_mentions=True)).conll,
        )
        if not settings:
            fated = [fate for pair in zip(whole, found, strict=True) for fate in fates(*pair)]
            for low, high in (1, 10), (11, 100), (101, 10000):
                counts = Counter(outcome for ordinal, outcome in fated if low <= ordinal <= high)
                shares = (
                    f"{k} {100 * counts[k] / counts.total():.1f}" for k in ("split", "joined")
                )
                yield f"{label}, an entity's mentions {low} to {high}", ", ".join(shares)


def novels(resolver: Resolver, data: Path | None, cast: bool = False) -> Figures:
    found = []
    for path in sorted(file(data, "novels/dev").glob("*.json")):
        key, people = novel.read(path), json.loads(path.read_bytes())["characters"]
        if not is_unseen_novel(resolver, path.stem, key.document.text):
            continue
        rows = [
            {"id": each["name"], "names": each["aliases"]} for each in people if each["aliases"]
        ]
        report = novel.measure(key, resolver(key.document, cast=rows if cast else None))
        found.append({kind: each.value for kind, each in report.figures.items() if each})
        shares = ", ".join(f"{kind} {100 * share:.1f}" for kind, share in found[-1].items())
        yield path.stem + ", with its cast" * cast, shares
    if not found:
        raise Absent("there is no novel that the model was not trained on")
    for kind in "mean", "speaker":
        yield f"all novels, {kind}", sum(each[kind] for each in found) / len(found)


def casts(resolver: Resolver, data: Path | None) -> Figures:
    return novels(resolver, data, cast=True)


def cases(resolver: Resolver, data: Path | None) -> Figures:
    right: dict[str, list[bool]] = {}
    for case in map(json.loads, file(data, "cases/everyday.jsonl").read_bytes().splitlines()):
        right.setdefault(case["kind"], []).append(everyday.is_right(resolver, case))
    for kind, each in [*right.items(), ("all", [*chain(*right.values())])]:
        yield f"everyday cases, {kind}", f"{sum(each)} of {len(each)}"


def probed(resolver: Resolver, challenge: ModuleType, path: Path) -> str:
    questions = unseen_questions(resolver, path.name, challenge.read(path))
    return f"\n{challenge.measure(ask(resolver, questions))}"


def probes(resolver: Resolver, data: Path | None) -> Figures:
    for name, challenge, path in [
        ("gap", gap, "gap/gap-development.tsv"),
        ("winobias", winobias, "winobias"),
        ("winogender", winogender, "winogender/all_sentences.tsv"),
        ("winograd", winograd, "winograd/en_wsc273.tsv"),
    ]:
        with skipping(name):
            yield name, probed(resolver, challenge, file(data, f"challenges/{path}"))


def languages(resolver: Resolver, data: Path | None) -> Figures:
    """Each corpus in its own style where the model has that. Raw text is given no style."""
    conll = {}
    for corpus, match in LANGUAGES.items():
        with skipping(corpus):
            key = unseen_documents(resolver, data, corpus)
            style = corpus if corpus in resolver.styles else None
            views = {
                "": resolver.pipe(key, style=style),
                ", raw text": from_raw_text(resolver, key, None),
            }
            for view, response in views.items():
                scores = entcoref.score(key, response, match=match)
                conll[corpus + view] = scores.conll
                yield f"{corpus} dev, {match} match{view}", scores.conll
                if corpus == "es_ancora":
                    yield f"{corpus} dev, zero score{view}", scores.zero.f1
    if conll.keys() >= set(AVERAGED):
        yield "average of " + ", ".join(AVERAGED), fmean(conll[corpus] for corpus in AVERAGED)
    with skipping("winograd, French"):
        questions = file(data, "challenges/winograd/fr_wsc.tsv")
        yield "winograd, French", probed(resolver, winograd, questions)


PARTS: dict[str, Callable[[Resolver, Path | None], Figures]] = {
    part.__name__: part
    for part in (gum, curve, raw, litbank, long, memory, novels, casts, cases, probes, languages)
}
ENGLISH = ["gum", "raw", "litbank", "long", "novels", "cases", "probes"]
BUNDLED = {
    "en": list(PARTS)[:-1],
    "en-large": ENGLISH,
    "en-fast": ENGLISH,
    "multilingual": ["languages", "gum", "cases"],
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, help=HELP)
    parser.add_argument("--model", nargs="+", default=list(BUNDLED))
    parser.add_argument("--only", nargs="+", choices=list(PARTS))
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--states", type=Path, help="keep the encoder's output here, in 16 bits")
    parser.add_argument("--decoding", type=json.loads, default={}, help='such as {"slots": 32}')
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", entcoref.EntcorefWarning)
    keep_compilations()
    for model in arguments.model:
        opened = replace(load_model(model), trained_on=load_record(model))
        warn_of_gaps(model, opened.trained_on)
        engine = Engine(opened, arguments.precision)
        engine.encoder = Remembering(opened, arguments.precision, arguments.states)
        resolver = tuned(Resolver(engine), **arguments.decoding)
        for part in arguments.only or BUNDLED.get(model, ENGLISH):
            with skipping(part):
                for name, value in PARTS[part](resolver, arguments.data):
                    shown = value if isinstance(value, str) else f"{100 * value:.1f}"
                    print(f"{model}: {name}: {shown}", flush=True)


if __name__ == "__main__":
    main()
