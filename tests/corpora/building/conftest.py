"""A mirror on loopback, with a tiny stand-in for each public source."""

import csv
import gzip
import hashlib
import io
import json
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import entcoref
from entcoref.cli import main
from entcoref.corpora import release
from entcoref.corpora.building.parts import PARTS
from entcoref.corpora.building.published import chosen

TALE = "[ada Ada ] hid [notes [ada her ] notes* ] .\n“ [ada I ] won ! ”"
TNE = {
    "id": "r1",
    "text": "A fox saw hens. The fox ran.",
    "nps": [
        {"id": "np0", "first_char": 0, "last_char": 5},
        {"id": "np1", "first_char": 10, "last_char": 14},
        {"id": "np2", "first_char": 16, "last_char": 23},
    ],
    "coref": [{"members": ["np1"]}, {"members": ["np2", "np0"]}],
}
ARTICLE = "Abc1, a gene, and it grow in red or blue mice."
KNOWTATOR = """<knowtator-project><document>
<annotation id="c"><class id="IDENTITY chain"/><span start="0" end="4"/></annotation>
<annotation id="name"><class id="Noun Phrase"/><span start="0" end="4"/></annotation>
<annotation id="gene"><class id="Noun Phrase"/><span start="6" end="12"/></annotation>
<annotation id="both"><class id="APPOS relation"/><span start="0" end="12"/></annotation>
<annotation id="it"><class id="Noun Phrase"/><span start="18" end="20"/></annotation>
<annotation id="gap"><class id="Noun Phrase"/><span start="29" end="32"/><span start="41" end="45"/>
</annotation><graph-space>
<vertex annotation="c" id="0"/><vertex annotation="name" id="1"/><vertex annotation="it" id="2"/>
<vertex annotation="both" id="3"/><vertex annotation="gene" id="4"/>
<triple subject="0" object="2" property="Coreferring strings"/>
<triple subject="0" object="1" property="Coreferring strings"/>
<triple subject="0" object="3" property="Coreferring strings"/>
<triple subject="3" object="1" property="APPOS Head"/>
<triple subject="3" object="4" property="APPOS Attributes"/>
</graph-space></document></knowtator-project>"""
MAIL = (
    "#begin document (x)\nHi\tAda\t-\t-\nTom\tAda\t(P0)\t(0)\n\nI\tTom\t(P0)\t(0)\n#end document\n"
)
ACT = """#begin document (x.xml); part 000
x.xml\t000\t0\tNathan\tNE\t*\t-\tsg\tmasc\t(PER*)\t(4)
x.xml\t000\t1\tlacht\tVVFIN\t*\t-\tsg\t-\t-\t-

#end document
"""
NOVEL = '"You win," said Ada to Tom.'
CHARACTERS = [
    ["Main Name", "Aliases", "Gender", "Category"],
    ["Ada", "['Ada']", "F", "major"],
    ["Tom Quill", "{'Tom', 'Tom Quill'}", "M", "major"],
]
QUOTATIONS = [
    [
        "quoteByteSpans",
        "speaker",
        "addressees",
        "quoteType",
        "mentionSpansList",
        "mentionEntitiesList",
    ],
    ["[[1, 9]]", "Ada", "['Tom']", "Explicit", "[[[1, 4]]]", "[[['Tom']]]"],
]
SCHEMA = (
    '{}\t{}\t?\tAda met Tom as he ran\t["Ada", "met", "Tom", "as", "he", "ran"]\t["he", [4, 5]]\t'
    '[["Ada", [0, 1], false], ["Tom", [2, 3], true]]\n'
)
SCHEMAS = ("en", "wsc_naive.train"), ("en", "original"), ("fr", "original"), ("ru", "original")
TURNS = [
    {"speaker": "Marketing", "content": "Okay {vocalsound} , we start ."},
    {"speaker": "Designer", "content": "{gap}"},
]
RELEASED = """en_gum en_litbank es_ancora fr_litbankfr ko_ecmt nl_openboek no_bokmaalnarc
    de_potsdamcc ru_rucor fr_democrat"""


def table(rows):
    csv.writer(stream := io.StringIO()).writerows(rows)
    return stream.getvalue()


def conversation(id, count):
    history = ["Ada", "Youth", *["Why?", "For fun."] * count]
    return [
        {"QuAC_dialog_id": id, "History": history[: 2 + 2 * n], "Question": "Why?", "Rewrite": "R"}
        for n in range(count)
    ]


def zipped(files, comment=""):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.comment = comment.encode()
        for name, content in files.items():
            archive.writestr(f"top/{name}", content)
    return stream.getvalue()


@pytest.fixture(scope="session")
def stand_ins(bracketed):
    """Each source's files, by the first part that is made from it."""

    def written(format, *ids):
        entcoref.write([bracketed(TALE, id) for id in ids], stream := io.StringIO(), format)
        return stream.getvalue()

    def every(corpus):
        return [name for names in chosen(corpus).values() for name in names]

    def each(names, files):
        return {path.format(name): files[path] for name in names for path in files}

    corefud = {
        "data/{0}/{0}-corefud-train.conllu": written("conllu", "a", "codecivildesfrancais-1"),
        "data/{0}/{0}-corefud-dev.conllu": written("conllu", "11_tale"),
        "data/{0}/LICENSE.txt": "Free",
    }
    quotations = {
        "quotations/tsv/{}_tale_brat.ann": "QUOTE\tQ\t1\t0\t1\t4\t“ I won ! ”\nATTRIB\tQ\tAda-9\n",
        "quotations/tsv/{}_tale_brat.txt": "Ada hid her notes .\n“ I won ! ”\n",
    }
    texts = [*every("en_litbank"), "99999"]  # the last is in neither split
    craft = {"articles/txt/{}.txt": ARTICLE, "coreference-annotation/knowtator-2/{}.xml": KNOWTATOR}
    novel = {
        "data/{}/novel_text.txt": NOVEL,
        "data/{}/character_info.csv": table(CHARACTERS),
        "data/{}/quotation_info.csv": table(QUOTATIONS),
    }
    tales = ["ryu_Alladdin", "Alibaba", "alice", *(f"{n:03}_Tale_of_malice" for n in range(200))]
    winobias = [f"{side}_stereotyped_type{n}" for side in ("pro", "anti") for n in (1, 2)]
    talks = conversation("C_1", 4) + conversation("C_2", 3)
    talks += conversation("C_" + every("canard")[0], 4)
    return {
        "en_gum": each(RELEASED.split(), corefud),
        "litbank": each(texts, quotations)
        | {
            f"coref/conll/{n}_tale_brat.conll": written("conll2012", f"{n}_tale_brat")
            for n in texts
        },
        "en_tne": each(
            ["train", "dev"], {"data/{}-v1.1.jsonl.gz": gzip.compress(json.dumps(TNE).encode())}
        ),
        "en_craft": each(every("en_craft"), craft),
        "en_mail": each("abcdef", {"data/LREC/train/{}.conll": MAIL}),
        "de_drama": each(every("de_drama"), {"conll/part/{}.part.xml.CoNLL2012.conll": ACT}),
        "ko_novel": each(
            range(1, 51), {"data/conll/reader_separate/{}_a.conll": written("conll2012", "a", "b")}
        ),
        "novels": each([name.title().replace("_", "") for name in every("novels")], novel),
        "fantasy": {"README.md": "Tales", "data/all.gold": written("conll2012", *tales)},
        "winograd": {"dataset.tsv": "".join(SCHEMA.format(*row) for row in SCHEMAS)},
        "gap": each(["development", "validation", "test"], {"gap-{}.tsv": "rows"}),
        "winobias": each(winobias, {"WinoBias/wino/data/{}.txt.dev": "rows"}),
        "winogender": {"data/all_sentences.tsv": "rows"},
        "winogrande": each(["train_l", "train_xl", "dev"], {"{}.jsonl": '{"sentence": "_ ran."}'}),
        "canard": {"data/release/dev.json": json.dumps(talks)},
        "news": {"Texts/Adv-Txt/Fox-adv.txt": "\ufeffA fox ran. \r\n\r\nIt hid.\r\n"},
        "web": each(["train", "dev"], {"en_ewt-ud-{}.conllu": written("conllu", "a")}),
        "meetings": {"data/Product/train/ES1.json": json.dumps({"meeting_transcripts": TURNS})},
        "pride_and_prejudice": "Preface\r\nIt is a truth universally\r\nacknowledged: the means "
        "of uniting them.\r\nThe licence",
        "david_copperfield": "Whether I shall turn out to be the hero, near me, pointing upward!",
    }


class Handler(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.asked.append(self.path.lstrip("/"))

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(stand_ins, tmp_path, monkeypatch):
    """`publish(part, files)` replaces a source, and `file(part)` is where it lies."""
    folder = tmp_path / "mirror"
    folder.mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:

        def publish(part, files, commit=None):
            commit = commit or PARTS[part].download.commit or ""
            content = files.encode() if isinstance(files, str) else zipped(files, commit)
            server.file(part).write_bytes(content)

        server.file = lambda part: folder / PARTS[part].download.filename
        server.publish, server.asked = publish, []
        for part, files in stand_ins.items():
            publish(part, files)
        content = server.file("en_gum").read_bytes()
        known = {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
        monkeypatch.setattr(release, "COREFUD", release.COREFUD._replace(**known))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def build(mirror, data):
    """Runs the command, always against the mirror, for these parts or for all."""

    def run(*parts):
        url = f"http://127.0.0.1:{mirror.server_port}/"
        only = ["--only", *parts] if parts else []
        return main(["corpus", "build", str(data), "--mirror", url, *only])

    return run
