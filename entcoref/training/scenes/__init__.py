"""Short English texts whose people and speakers are known, made from model-written templates.

Novels lack short dialogues, chats, mail and hard names. A scene makes up a few people and lets them
take random moves, each only where a reader could follow it: a turn goes untagged only if it is
clear whose it is, and a surname stands alone only if nobody else has it.

Mentions of single people are annotated, and quotations with their speaker and addressee. What the
text does not settle has no annotation: a *you* said to a whole room is no mention, and the
addressee is None. So a scene is partly annotated, and cannot teach which spans are mentions.

`dialogue`, `transcripts`, `mail` and `prose` each write one kind. The first two set out the turns
that `conversation` plans. `stage` fills the templates of `lines.txt` with the `people` of
`names.txt`, and `marks` turns the result into a document.
"""

from __future__ import annotations

from dataclasses import replace
from random import Random

from entcoref.document import Document
from entcoref.training.scenes.dialogue import dialogue
from entcoref.training.scenes.mail import mail
from entcoref.training.scenes.marks import annotated
from entcoref.training.scenes.prose import prose
from entcoref.training.scenes.stage import Stage
from entcoref.training.scenes.transcripts import transcript

KINDS = (dialogue, transcript, mail, prose)
WORDS = range(15, 251)


def scene(index: int) -> Document:
    """The scene of this number. Numbers go round the kinds, and the id names the kind."""
    write, random = KINDS[index % len(KINDS)], Random(index)
    while True:
        document = annotated(write(Stage(random)))
        if len(document.text.split()) in WORDS:
            return replace(document, id=f"scene-{write.__name__}-{index}")
