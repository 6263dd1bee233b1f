"""One run, in a process of its own: a `Job` comes in, and what it finds goes out as JSON Lines."""

import json
import logging
import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, astuple, replace
from functools import cached_property
from pathlib import Path

import jax

from entcoref.document import Document, Entity
from entcoref.encoder.params import Pretrained, open_pretrained
from entcoref.encoder.running import CachedLayers, choose_precision
from entcoref.errors import EntcorefError, NeedsParse
from entcoref.evaluation.scorer import CONLL, score
from entcoref.inference.engine import Engine
from entcoref.inference.resolver import Resolver
from entcoref.model.network import named_arrays
from entcoref.model.storage import Model, load_model
from entcoref.runtime.files import replacing
from entcoref.runtime.settings import fill
from entcoref.study import costs
from entcoref.study.breakdown import breakdown
from entcoref.study.config import ViewConfig
from entcoref.study.corpora import Shelf, unlinked
from entcoref.study.jobs import TRAINED, Job, Message, mentions_file
from entcoref.study.plan import Evaluation, digest
from entcoref.training import checkpoints
from entcoref.training.loop import Run

Answer = tuple[Evaluation, list[Document] | NeedsParse]
LANES = 16  # fewer than a resolver's own, since many runs may share one accelerator's memory


class Worker:
    def __init__(self, job: Job) -> None:
        self._job, self._out = job, Path(job.out)
        self._folder = self._out / "models" / job.model
        self._shelf = Shelf(job.data, job.config.data.lenient)
        self._on_cpu = jax.default_backend() == "cpu"

    def messages(self) -> Iterator[Message]:
        yield from self._time() if self._job.timing else self._run()

    def _run(self) -> Iterator[Message]:
        job = self._job
        try:
            yield {"training": self._train()}
        except NeedsParse as error:
            for evaluation in job.detect:
                self._share(evaluation, error)
            yield {"scores": [self._scored(each, error) for each in job.evaluations]}
            return
        for answer in self._resolve(job.detect, given=False):
            self._share(*answer)
        yield {}  # others may be waiting for those mentions
        for setting in "gold", "own", "shared":  # last what may have to wait for another run
            began = time.perf_counter()
            due = [each for each in job.evaluations if each.mentions == setting]
            due = [e for e in due if not e.shared or mentions_file(self._out, e).exists()]
            if scores := [self._scored(*each) for each in self._resolve(due, setting != "own")]:
                cost = {"seconds": time.perf_counter() - began} | costs.peak_memory()
                yield {"scores": scores, "scoring": {setting: cost}}

    def _train(self) -> Message:
        record, checkpoint = self._folder / TRAINED, self._folder / checkpoints.FILE
        if not record.exists():
            resumed, began = checkpoint.exists(), time.perf_counter()
            run = Run(self._job.config, self._job.data, self._folder, self._cache)
            weights = named_arrays(run.train().network).values()
            facts = {
                "seconds": time.perf_counter() - began,
                "resumed": resumed,
                "parameters": sum(each.size for each in weights),
                **costs.peak_memory(),
                "environment": costs.environment(self._job.jobs),
            }
            with replacing(record) as scratch:
                scratch.write_text(json.dumps(facts))
            checkpoint.unlink()
        return json.loads(record.read_bytes())

    def _time(self) -> Iterator[Message]:
        timing, model = self._job.timing, self._model
        assert timing
        text = max(self._shelf.documents(timing.view), key=lambda each: len(each.words))
        frozen = self._stored(model.pretrained)
        found: Message = {"text": text.id, "environment": costs.environment(self._job.jobs)}
        settings = list(timing.words), timing.gold, self._style(timing.view)
        try:
            found["points"] = list(costs.against_length(model, frozen, text, *settings))
        except NeedsParse as error:
            found["unavailable"] = str(error)
        yield {"lengths": found | {"key": timing.key}}

    @cached_property
    def _cache(self) -> CachedLayers | None:
        """An accelerator computes the frozen layers in less time than it takes to send them."""
        encoder, wanted = self._job.config.encoder, self._job.config.train.cache_gb
        if wanted and self._on_cpu and encoder.trained_layers < encoder.layers:
            return self._stored(open_pretrained(encoder))
        return None

    def _stored(self, pretrained: Pretrained) -> CachedLayers:
        """The frozen layers' output is computed once for all the processes of a comparison."""
        folder = self._out / "states" / digest(asdict(pretrained.config), choose_precision("auto"))
        folder.mkdir(parents=True, exist_ok=True)
        return CachedLayers(pretrained, 0, folder)

    @cached_property
    def _model(self) -> Model:
        model = load_model(self._folder)
        return replace(model, config=replace(model.config, decoding=self._job.config.decoding))

    @cached_property
    def _resolver(self) -> Resolver:
        engine = Engine(self._model, choose_precision("auto"), self._cache)
        return Resolver(engine, 1 if self._on_cpu else LANES)

    def _style(self, view: ViewConfig) -> str | None:
        """A system that was trained on fewer corpora falls back on its default."""
        return view.style if view.style in self._model.config.styles else None

    def _resolve(self, evaluations: Sequence[Evaluation], given: bool) -> Iterator[Answer]:
        """Corpora go through together where they can, so that long texts share their batches."""
        groups = defaultdict(list)
        for evaluation in evaluations:
            try:
                documents = self._inputs(evaluation, given)
            except NeedsParse as error:
                yield evaluation, error
                continue
            parsed = all(word.syntax for each in documents for word in each.words[:1])
            groups[self._style(evaluation.view), parsed].append((evaluation, documents))
        for (style, _), group in groups.items():
            texts = sorted((d for _, each in group for d in each), key=lambda d: -len(d.words))
            try:
                found = self._resolver.pipe(texts, gold_mentions=given, style=style)
                response = dict(zip(map(id, texts), found, strict=True))
            except NeedsParse as error:
                yield from ((evaluation, error) for evaluation, _ in group)
            else:
                yield from ((e, [response[id(d)] for d in documents]) for e, documents in group)

    def _inputs(self, evaluation: Evaluation, given: bool) -> list[Document]:
        documents = self._shelf.documents(evaluation.view)
        if not given:
            return [replace(each, entities=()) for each in documents]
        if not evaluation.shared:
            return list(map(unlinked, documents))
        shapes = json.loads(mentions_file(self._out, evaluation).read_bytes())
        if isinstance(shapes, str):
            raise NeedsParse(shapes)
        return [
            each.with_entities(Entity(n, (each.mention(*shape),)) for n, shape in enumerate(own))
            for each, own in zip(documents, shapes, strict=True)
        ]

    def _share(self, evaluation: Evaluation, found: list[Document] | NeedsParse) -> None:
        shapes = str(found) if isinstance(found, NeedsParse) else _shapes(found)
        with replacing(mentions_file(self._out, evaluation)) as scratch:
            scratch.write_text(json.dumps(shapes))

    def _scored(self, evaluation: Evaluation, response: list[Document] | NeedsParse) -> Message:
        if isinstance(response, NeedsParse):
            return {"key": evaluation.key, "unavailable": str(response)}
        key = self._shelf.documents(evaluation.view)
        scores = score(key, response)
        if evaluation.cut:
            words = round(sum(len(each.words) for each in key) / len(key))
            return {"key": evaluation.key, "conll": scores.conll, "words": words}
        counts = [[astuple(getattr(each, name)) for name in CONLL] for each in scores.documents]
        details = {"match": scores.match, **breakdown(key, response, scores.match)}
        return {"key": evaluation.key, **scores.to_dict(), **details, "documents": counts}


def _shapes(documents: Sequence[Document]) -> list[list[tuple[tuple[int, ...], int | None]]]:
    return [
        [(mention.words, mention.head) for entity in each.entities for mention in entity.mentions]
        for each in documents
    ]


def serve(line: str, send: Callable[[Message], object]) -> None:
    try:
        for message in Worker(fill(Job, json.loads(line))).messages():
            send(message)
    except (EntcorefError, OSError) as error:
        send({"error": str(error)})


def _end_with_the_parent() -> None:
    """Standard input closes when the parent dies. An orphan would race with the resumed study."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    with open(os.dup(1), "w", encoding="utf-8") as channel:
        os.dup2(2, 1)  # whatever a library prints goes to the log
        logging.basicConfig(format="%(asctime)s %(message)s")
        logging.getLogger("entcoref").setLevel(logging.INFO)
        request = sys.stdin.readline()
        threading.Thread(target=_end_with_the_parent, daemon=True).start()
        serve(request, lambda message: print(json.dumps(message), file=channel, flush=True))
