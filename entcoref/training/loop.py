"""The training loop."""

import copy
import logging
import math
import time
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import replace
from datetime import timedelta
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import jax
import numpy as np

from entcoref.config import NEUTRAL
from entcoref.document import Document
from entcoref.encoder.modeling import Weights
from entcoref.encoder.running import CachedLayers, Frozen, choose_precision, states_folder
from entcoref.errors import TrainingError
from entcoref.evaluation.scorer import score
from entcoref.inference.engine import Engine
from entcoref.inference.resolver import Resolver
from entcoref.model.network import encoder_arrays, with_arrays
from entcoref.model.storage import CONFIG, Model, save_model
from entcoref.runtime.locks import FOLDER_LOCK, exclusive
from entcoref.runtime.progress import progress_bar, shows_bars
from entcoref.training import checkpoints
from entcoref.training.batches import Cursor, Piece, Sampler
from entcoref.training.config import RunConfig, TrainConfig
from entcoref.training.hosts import TERMINATED, Preemption, together
from entcoref.training.journal import Journal
from entcoref.training.losses import Tower
from entcoref.training.recording import training_record
from entcoref.training.setup import first_model
from entcoref.training.sources import dev_documents, open_sources
from entcoref.training.step import Devices, Progress, train_step

log = logging.getLogger(__name__)


class Run:
    """Trains the model in `out`, from its checkpoint if it has one.

    `cache` stands in for the encoder's frozen layers, so that several runs can share one.
    """

    def __init__(
        self, config: RunConfig, data: str, out: Path, cache: Frozen | None = None
    ) -> None:
        config = checkpoints.as_begun(config, out)
        self.config, self.out = config, out
        self._leads = jax.process_index() == 0  # only that process writes
        if self._leads and (out / FOLDER_LOCK).exists():
            with self._lock():  # to refuse before the corpora are read; `train` holds it
                pass
        self._protect_model()
        self.sources = open_sources(config.data, data, config.train.cache_folder)
        self.dev = dev_documents(config.data, data, self.sources)
        languages = [source.document(0).language for source in self.sources]
        model = first_model(config, [source.style for source in self.sources], languages)
        self.model = replace(model, trained_on=training_record(config, self.sources))
        self._corpora = {source.name: source.words for source in self.sources}
        self._load()
        encoder, capacity = config.encoder, config.train.cache_gb * 1e9
        # An accelerator computes the frozen layers in less time than it takes to send them there.
        worth_it = jax.default_backend() == "cpu" and encoder.trained_layers < encoder.layers
        self._whole: Frozen | None = None  # the whole encoder, where only the heads are trained
        if cache is None and worth_it and capacity:
            pretrained, precision = self.model.pretrained, config.train.cache_precision
            cache = CachedLayers(pretrained, capacity, self._cache_folder(), precision=precision)
            if not (config.train.encoder_learning_rate or config.train.encoder_dropout):
                start = with_arrays(self.model.network, self._progress.weights)
                above = Engine(replace(self.model, network=start), "auto", cache).encoder.adapt
                folder = self._cache_folder(encoder_arrays(start))
                self._whole = CachedLayers(pretrained, capacity, folder, above, precision)
        self._cache = cache

    def _cache_folder(self, adapter: Weights | None = None) -> Path | None:
        root, precision = self.config.train.cache_folder, self.config.train.cache_precision
        if root is None:
            return None
        return states_folder(Path(root), self.model.pretrained, adapter, precision)

    def train(self) -> Model:
        """Take the steps that are left, and give the model. SIGTERM saves, and then exits."""
        with ExitStack() as stack:
            with together():
                if self._leads:
                    self.out.mkdir(parents=True, exist_ok=True)
                    stack.enter_context(self._lock())
                    # What a killed run has left: our scratch files, and those of safetensors.
                    for stale in *self.out.glob(".*.part"), *self.out.glob(".tmp??????"):
                        stale.unlink()
            with together():
                self._protect_model()
                self._load()  # again: another run may have ended here while the corpora were read
                if self._fitted:  # first, because it may refuse the data
                    log.info("Fitted %s", ", ".join(self._fitted))
                done, steps = int(self._progress.step), self.config.train.steps
                if done:
                    log.info("Resuming %s at step %d of %d", self.out, done, steps)
                journal = None
                if self._leads:
                    journal = stack.enter_context(closing(Journal(self.out, done)))
                    if done >= steps:  # it may have been killed between checkpoint and model
                        self._save()
                    if done and self._falls(done, self.config.train.eval_every):
                        self._score(done, journal)  # or before it had scored that step
            self._go_on(done, journal)
        return self._averaged()

    def _go_on(self, done: int, journal: Journal | None) -> None:
        train = self.config.train
        with (
            closing(Preemption()) as preemption,
            progress_bar("Training", train.steps, done) as advance,
            closing(self._steps()) as steps,
        ):
            recent, began = [], time.perf_counter()
            for step, metrics in enumerate(steps, done + 1):
                recent.append(metrics)
                advance(1)
                stops, scores = preemption.due(), self._falls(step, train.eval_every)
                saves = stops or scores or self._falls(step, train.checkpoint_every)
                if not (saves or self._falls(step, train.log_every)):
                    continue
                report = self._checked(recent, step)  # only here do we wait for the device
                report["seconds_per_step"] = (time.perf_counter() - began) / len(recent)
                if peak := (jax.local_devices()[0].memory_stats() or {}).get("peak_bytes_in_use"):
                    report["device_peak_gb"] = peak / 1e9
                with together():
                    if journal:
                        journal.write(step, report)
                        if not shows_bars():
                            log.info(_progress_line(step, train.steps, report))
                        if saves:
                            self._save()
                        if scores and not stops:
                            with preemption.at_once():
                                self._score(step, journal)
                if stops:
                    log.info("Stopped and saved at step %d; the same command goes on", step)
                    raise SystemExit(TERMINATED)
                recent, began = [], time.perf_counter()

    def _falls(self, step: int, period: int) -> bool:
        return step % period == 0 or step == self.config.train.steps

    def _lock(self) -> AbstractContextManager[None]:
        return exclusive(self.out / FOLDER_LOCK, str(self.out), TrainingError)

    def _protect_model(self) -> None:
        if (self.out / CONFIG).exists() and not (self.out / checkpoints.FILE).exists():
            raise TrainingError(f"{self.out} holds a model but no checkpoint; choose another --out")

    def _load(self) -> None:
        self._progress, self._cursor = checkpoints.load_checkpoint(
            self.out,
            self.config,
            self._corpora,
            Progress.start(self.model.network, self.config.train.carry),
        )

    def _steps(self) -> Generator[Mapping[str, jax.Array], None, None]:
        config, model = self.config, self.model
        devices = Devices(config.train.pieces)
        if jax.device_count() > 1:
            used = devices.count, jax.device_count(), config.train.pieces
            log.info("Training on %d devices of %d; train.pieces is %d", *used)
        tower = Tower.of(model.pretrained, cached=self._cache is not None)
        tower = devices.replicate(tower._replace(trained=None) if self._whole else tower)
        left = config.train.steps - int(self._progress.step)
        self._progress = devices.replicate(self._progress)
        step = partial(
            train_step,
            structure=jax.tree.structure(model.network),
            geometry=model.pretrained.geometry,
            train=_as_compiled(config.train),
        )
        for batch, cursor in self._batches(left):
            self._progress, metrics = step(self._progress, tower, devices.share(batch), config.seed)
            self._cursor = cursor
            yield metrics

    def _batches(self, count: int) -> Iterator[tuple[Piece, Cursor]]:
        """Batches are made ahead on another thread, each with the cursor that follows it."""
        model, train = self.model, self.config.train
        styles, incremental = model.config.styles, model.network.linker.incremental
        cursor = copy.deepcopy(self._cursor)
        sampler = Sampler(self.config, self.sources, model.pretrained, styles, incremental, cursor)
        shape = train.accumulate, train.pieces

        def make() -> tuple[Piece, Cursor]:
            pieces = [sampler.piece() for _ in range(math.prod(shape))]
            if cache := self._whole or self._cache:
                pieces = [each._replace(states=cache(each.rows)) for each in pieces]
            batch = jax.tree.map(lambda *a: np.stack(a).reshape(*shape, *a[0].shape), *pieces)
            return batch, copy.deepcopy(sampler.cursor)

        ahead = 2 if jax.default_backend() == "cpu" or self._cache else 256
        maker = ThreadPoolExecutor(1)
        try:
            waiting = deque(maker.submit(make) for _ in range(min(ahead, count)))
            for left in range(count, 0, -1):
                if left > len(waiting):
                    waiting.append(maker.submit(make))
                yield waiting.popleft().result()
        finally:
            maker.shutdown(cancel_futures=True)

    def _checked(self, recent: Sequence[Mapping[str, jax.Array]], step: int) -> dict[str, float]:
        """The mean of each metric over the last steps, all of which must be finite."""
        values = jax.device_get(recent)
        for number, metrics in enumerate(values, step - len(values) + 1):
            if not np.isfinite(list(metrics.values())).all():
                kept = (self.out / checkpoints.FILE).exists()
                raise TrainingError(
                    f"the loss or its gradient is not finite at step {number}, so training stops. "
                    + (f"The last good checkpoint stays in {self.out}. " if kept else "")
                    + "Try a lower train.learning_rate"
                )
        return {name: float(np.mean([each[name] for each in values])) for name in values[0]}

    @cached_property
    def _fitted(self) -> dict[str, np.ndarray]:
        """The parameters that the architecture fits on whole documents, without a gradient."""
        documents = (each.document(i) for each in self.sources for i in range(each.count))
        fitted = self.model.network.linker.learn(documents, self.config.seed)
        return {f"linker.{name}": array for name, array in fitted.items()}

    def _averaged(self) -> Model:
        average = jax.device_put(jax.device_get(self._progress.average) | self._fitted)
        return replace(self.model, network=with_arrays(self.model.network, average))

    def _save(self) -> None:
        progress = jax.device_get(self._progress)
        if not all(np.isfinite(weight).all() for weight in progress.weights.values()):
            raise TrainingError(
                f"the weights are not finite at step {progress.step}; nothing saved"
            )
        checkpoints.save_checkpoint(self.out, self.config, self._corpora, progress, self._cursor)
        save_model(self._averaged(), self.out, half=self.config.train.half)

    def _score(self, step: int, journal: Journal) -> None:
        """Add the dev scores that the journal lacks for this step."""
        left = [name for name in self.dev if f"dev/{name}" not in journal.names(step)]
        if not left:
            return
        resolver = Resolver(Engine(self._averaged(), choose_precision("auto"), self._cache))
        styles = {source.name: source.style for source in self.sources}
        for name in left:
            style = styles.get(name, NEUTRAL if self.config.data.neutral else None)
            conll = _conll(resolver, self.dev[name], style)
            journal.write(step, {f"dev/{name}": conll})
            log.info("step %d: %s dev CoNLL F1 %.2f", step, name, 100 * conll)


def _progress_line(step: int, steps: int, report: Mapping[str, float]) -> str:
    pace = report["seconds_per_step"]
    left = timedelta(seconds=round(pace * (steps - step)))
    return f"step {step} of {steps}: loss {report['loss']:.3f}, {pace:.2f} s a step, {left} left"


def _conll(resolver: Resolver, documents: Sequence[Document], style: str | None) -> float:
    return score(documents, list(resolver.pipe(documents, style=style))).conll


def _as_compiled(train: TrainConfig) -> TrainConfig:
    """Settle `auto`, and forget what the step does not read, so that it is compiled less often."""
    precision = train.precision
    if precision == "auto":
        precision = "f32" if jax.default_backend() == "cpu" else "bf16"
    unread: dict[str, Any] = dict.fromkeys(("log_every", "checkpoint_every", "eval_every"), 1)
    return replace(train, precision=precision, init=None, cache_folder=None, **unread)
