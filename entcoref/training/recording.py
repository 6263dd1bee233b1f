"""What a run's model will have been trained on."""

from collections.abc import Iterable

from entcoref.model.storage import load_record
from entcoref.model.trained_on import TrainedOn
from entcoref.training.config import RunConfig
from entcoref.training.sources import Source


def training_record(config: RunConfig, sources: Iterable[Source]) -> TrainedOn:
    """All documents that the run may draw, and all that `train.init` and the teacher saw."""
    record = TrainedOn()
    for source in sources:
        if not (source.excerpted or source.paired):  # those are made from another source's texts
            texts = (source.document(index).text for index in range(source.count))
            record |= TrainedOn.of(source.name, texts)
    teacher = config.data.teacher if config.data.teacher_texts else None
    for name in filter(None, (config.train.init, teacher)):
        record |= load_record(name) or TrainedOn(unrecorded=(name,))
    return record
