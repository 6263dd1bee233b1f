"""Downloads, by the real client from a small Hub of our own."""

import errno
import json
import logging
import re
import threading
import time
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import unquote

import huggingface_hub
import numpy as np
import pytest
import safetensors.numpy
from huggingface_hub import constants, file_download
from tokenizers import Tokenizer, models, processors

from entcoref.encoder.config import EncoderConfig
from entcoref.encoder.hub import fetch
from entcoref.encoder.params import open_pretrained
from entcoref.errors import ModelError
from entcoref.model.discourse import DISCOURSE, bundled_discourse, write_discourse
from entcoref.model.storage import CONFIG, WEIGHTS, load_model, load_record
from entcoref.model.trained_on import RECORD, TrainedOn, write_record

OLD, NEW = "a" * 40, "b" * 40
NAMES = "one", "two"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        _, _, model, _, revision, name = map(unquote, self.path.split("/"))
        commit = hub.refs.get(revision, revision)
        if statuses := hub.troubles[self.command]:
            return self.answer(statuses.pop())
        if model != "encoder":
            code = "GatedRepo" if model == "gated" else "RepoNotFound"
            return self.answer(401, {"X-Error-Code": code})
        if commit not in hub.files:
            return self.answer(404, {"X-Error-Code": "RevisionNotFound"})
        if name not in hub.files[commit]:
            return self.answer(404, {"X-Error-Code": "EntryNotFound"})
        content = hub.files[commit][name]
        if self.command == "GET":
            hub.refs |= hub.pushed
        self.answer(200, {"X-Repo-Commit": commit, "ETag": sha256(content).hexdigest()}, content)

    do_GET = do_HEAD

    def answer(self, status, headers=None, content=b""):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Hub)
    server.refs = {"main": NEW, "v1": OLD, "refs/pr/1": OLD}
    server.files = {OLD: {"one": b"1", "two": b"old"}, NEW: {"one": b"1", "two": bytes(2_000_000)}}
    server.troubles, server.pushed = {"HEAD": [], "GET": []}, {}
    address = f"http://127.0.0.1:{server.server_port}"
    settings = {
        "ENDPOINT": address,
        "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        "HF_HUB_DISABLE_TELEMETRY": True,
    }
    for name, value in settings.items():
        monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(file_download, name, value, raising=False)  # a copy, before 1.0
    if hasattr(huggingface_hub.utils, "reset_sessions"):  # before 1.0, a session stays online
        huggingface_hub.utils.reset_sessions()
    monkeypatch.setattr(time, "sleep", lambda _: None)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    switch_off(server)


def switch_off(server):
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    ("revision", "commit"), [(None, NEW), ("v1", OLD), ("refs/pr/1", OLD), (OLD, OLD)]
)
def test_a_branch_a_tag_or_a_commit_is_fetched_and_then_works_offline(hub, revision, commit):
    folder = fetch("someone/encoder", revision, NAMES)
    assert folder.name == commit
    assert {name: (folder / name).read_bytes() for name in NAMES} == hub.files[commit]
    switch_off(hub)
    assert fetch("someone/encoder", revision, NAMES) == folder


def test_all_files_are_of_one_commit_though_the_branch_moves(hub):
    hub.pushed = {"v1": NEW}
    assert (fetch("someone/encoder", "v1", NAMES) / "two").read_bytes() == b"old"


def test_the_size_is_told_before_the_download(hub, caplog):
    hub.troubles["GET"] = [403]
    with caplog.at_level(logging.INFO), pytest.raises(ModelError, match=r"refused it \(HTTP 403"):
        fetch("someone/encoder", None, NAMES)
    assert "someone/encoder (2 MB)" in caplog.text


@pytest.mark.parametrize("method", ["HEAD", "GET"])
@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_hub_is_tried_again_but_not_for_ever(hub, method, status):
    hub.troubles[method] = [status] * 10
    with pytest.raises(ModelError, match=rf"busy or down \(HTTP {status}\)"):
        fetch("someone/encoder", "v1", NAMES)
    assert len(hub.troubles[method]) >= 3
    assert (fetch("someone/encoder", "v1", NAMES) / "two").read_bytes() == b"old"


@pytest.mark.parametrize(
    ("repository", "revision", "name", "message"),
    [
        ("someone/absent", None, "one", "there is no such model"),
        ("someone/gated", None, "one", "it is gated"),
        ("someone/encoder", "v2", "one", "it has no branch, tag or commit 'v2'"),
        ("someone/encoder", None, "three", "it has no file three"),
        ("my/own/folder", None, "one", "that is neither a folder nor a name"),
    ],
)
def test_what_is_missing_is_named(repository, revision, name, message):
    with pytest.raises(ModelError, match=f"cannot download {repository} .*: {message}"):
        fetch(repository, revision, [name])


@pytest.mark.parametrize(("offline", "cause"), [(False, "cannot be reached"), (True, "OFFLINE")])
def test_a_first_run_without_a_network_says_what_it_needs(hub, monkeypatch, offline, cause):
    switch_off(hub)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", offline)
    with pytest.raises(ModelError, match=f"{cause}.*network") as caught:
        fetch("someone/encoder", OLD, NAMES)
    assert "\n" not in str(caught.value)


def test_a_full_disk_is_not_blamed_on_the_network(tmp_path, monkeypatch):
    def download(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(ModelError, match=f"{re.escape(str(tmp_path))}: No space left"):
        fetch("someone/encoder", OLD, NAMES)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_the_advice_for_a_damaged_file_ends_the_problem(hub, name):
    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-5}
    config |= {"num_hidden_layers": 8, "max_position_embeddings": 512, "num_attention_heads": 1}
    tokenizer = Tokenizer(models.WordLevel({"unk": 0, "<": 1, ">": 2}, "unk"))
    tokenizer.post_processor = processors.BertProcessing((">", 2), ("<", 1))
    hub.files[NEW] = {
        "config.json": json.dumps(config | {"hidden_size": 2, "intermediate_size": 2}).encode(),
        "tokenizer.json": tokenizer.to_str().encode(),
        "model.safetensors": safetensors.numpy.save({"weight": np.ones(2)}),
    }

    def read():
        return open_pretrained(EncoderConfig("someone/encoder"))._tensor("weight").tolist()

    (fetch("someone/encoder", None, list(hub.files[NEW])) / name).write_bytes(b'{"cut')
    with pytest.raises(ModelError, match=f"{name} is damaged") as caught:
        read()
    Path(re.search(r"delete (.*), and", str(caught.value))[1]).unlink()
    assert read() == [1, 1]


@pytest.mark.filterwarnings("error::entcoref.EntcorefWarning")
def test_a_models_record_is_fetched_if_it_has_one(hub, note_model, tmp_path):
    record = TrainedOn.of("notes", ["Ada wrote to Tom."])
    write_record(record, tmp_path)
    files = {name: (note_model / name).read_bytes() for name in (CONFIG, WEIGHTS)}
    hub.files = {OLD: files, NEW: files | {RECORD: (tmp_path / RECORD).read_bytes()}}
    assert load_record("someone/encoder@v1") is None
    assert load_record("someone/encoder") == record
    switch_off(hub)
    assert load_model("someone/encoder@v1").trained_on is None
    assert load_record("someone/encoder") == record


def test_a_models_own_discourse_comes_with_it_and_is_there_offline(hub, note_model, tmp_path):
    write_discourse(bundled_discourse(), tmp_path / DISCOURSE)
    hub.files[OLD] = {name: (note_model / name).read_bytes() for name in (CONFIG, WEIGHTS)}
    hub.files[NEW] = hub.files[OLD] | {DISCOURSE: (tmp_path / DISCOURSE).read_bytes()}
    for _ in "online", "offline":
        assert load_model("someone/encoder").own_discourse
        assert load_model("someone/encoder@v1").own_discourse is None
        switch_off(hub)
