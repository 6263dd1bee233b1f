"""What a study needs done. Each piece of work has a key: a digest of all that decides it."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, replace
from typing import Literal

from entcoref import __version__
from entcoref.study.config import Study, System, ViewConfig
from entcoref.study.corpora import Shelf, views_of
from entcoref.study.results import Results
from entcoref.training.config import RunConfig

Setting = Literal["gold", "shared", "own"]
# These change how a model comes about, and not what it is.
_INCIDENTAL = ("cache_gb", "log_every", "checkpoint_every", "eval_every", "remat")
# Keys of `[data]` and its corpora that count only where they are set, so that digests last.
_OPTIONAL = ("winogrande", "non_speakers", "vary", "singletons", "piece_words")


@dataclass(frozen=True)
class Evaluation:
    """One run on one corpus."""

    corpus: str
    mentions: Setting
    view: ViewConfig
    key: str
    shared: str  # the key of the shared detector's mentions in this corpus
    cut: bool = False  # only a point on the curve of score against length


@dataclass(frozen=True)
class PlannedRun:
    system: str
    config: RunConfig
    model: str  # a folder's name. Runs that differ only in their decoding have the same
    evaluations: tuple[Evaluation, ...]
    timed: bool  # whether its time and memory are measured against length


@dataclass(frozen=True)
class Plan:
    runs: list[PlannedRun]  # in the order of the report
    detector: PlannedRun  # whose mentions are shared
    outline: Results  # the head of results.json


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]


def plan(study: Study, data: str) -> Plan:
    """Read the corpora, which also fills their cache before the runs all ask for it at once."""
    compare, shelf = study.compare, Shelf(data, study.base.data.lenient)
    views = views_of(study, shelf)
    contents = {name: shelf.digest(str(view.source), view.split) for name, view in views.items()}
    sizes = {name: _sizes(shelf, view) for name, view in views.items()}
    longest = max(views, key=lambda name: max(sizes[name]))
    lengths = sorted(words for words in set(compare.lengths) if words < max(sizes[longest]))
    cuts = [replace(views[longest], pieces=words) for words in lengths]
    gold = "gold" in (views[longest].mentions or ())

    source = study.systems[compare.systems.index(compare.mentions_from or compare.systems[0])]
    source_key = digest(_model(source.runs[0], shelf), asdict(source.runs[0].decoding))

    def planned(system: System, config: RunConfig) -> PlannedRun:
        model = _model(config, shelf)

        def evaluation(corpus: str, mentions: Setting, view: ViewConfig, cut: bool) -> Evaluation:
            texts = contents[corpus], asdict(replace(view, mentions=None))
            shared = digest(source_key, texts) if mentions == "shared" else ""
            key = digest(model, asdict(config.decoding), texts, mentions, shared, cut)
            return Evaluation(corpus, mentions, view, key, shared, cut)

        evaluations = [
            evaluation(name, mentions, view, False)
            for name, view in views.items()
            for mentions in _settings(study, system, view)
        ]
        if not (gold and system.own_mentions):
            given: Setting = "gold" if gold else "own" if system.own_mentions else "shared"
            evaluations += [evaluation(longest, given, cut, True) for cut in cuts]
        links = not system.own_mentions or system.end_to_end
        timed = bool(compare.lengths) and links and config is system.runs[0]
        return PlannedRun(system.name, config, model, tuple(evaluations), timed)

    runs = [planned(system, config) for system in study.systems for config in system.runs]
    outline = {
        "shared": {
            "encoder": asdict(study.base.encoder),
            "corpora": shelf.training(study.base.data),
            "train": asdict(study.base.train),
        },
        "systems": {
            system.name: {
                "overrides": system.overrides,
                "own_mentions": system.own_mentions,
                "detector": "end to end" if system.end_to_end else system.runs[0].model.detector,
            }
            for system in study.systems
        },
        "mentions_from": source.name,
        "corpora": {
            name: asdict(view) | {"count": len(sizes[name]), "words": sum(sizes[name])}
            for name, view in views.items()
        },
        "length": {
            "corpus": longest,
            "view": asdict(replace(views[longest], mentions=None)),
            "content": contents[longest],
            "words": lengths,
        },
    }
    return Plan(runs, next(run for run in runs if run.system == source.name), outline)


def _settings(study: Study, system: System, view: ViewConfig) -> list[Setting]:
    """The first system also finds its own mentions when others do, as their yardstick."""
    wanted = view.mentions or ()
    own: list[Setting] = ["own"] * (
        "predicted" in wanted or "predicted" not in study.compare.mentions
    )
    if system.own_mentions:
        return own
    yardstick = system is study.systems[0] and any(each.own_mentions for each in study.systems)
    return ["gold" if each == "gold" else "shared" for each in wanted] + own * yardstick


def _sizes(shelf: Shelf, view: ViewConfig) -> list[int]:
    return [len(document.words) for document in shelf.documents(view)]


def _model(config: RunConfig, shelf: Shelf) -> str:
    tables = asdict(config)
    del tables["decoding"]
    for key in _INCIDENTAL:
        del tables["train"][key]
    for table in tables["data"], *tables["data"]["corpus"].values():
        for key in _OPTIONAL:
            if table.get(key) is None:
                table.pop(key, None)
    corpora = {name: shelf.digest(name, "train") for name in shelf.training(config.data)}
    name = re.sub(r"[^\w-]", "_", config.model.architecture)
    return f"{name}-{config.seed}-{digest(tables, corpora, __version__)}"
