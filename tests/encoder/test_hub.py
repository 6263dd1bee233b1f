import logging
from types import SimpleNamespace

import huggingface_hub.constants
import pytest

from entcoref.encoder.hub import fetch
from entcoref.errors import ModelError

COMMIT = "a" * 40


@pytest.fixture(autouse=True)
def snapshot(tmp_path, monkeypatch):
    """Where an empty cache would keep our encoder. The network is off."""
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    return tmp_path / "models--someone--encoder" / "snapshots" / COMMIT


def test_a_first_run_without_a_network_says_what_it_needs():
    with pytest.raises(ModelError, match=r"cannot download someone/encoder.*network") as caught:
        fetch("someone/encoder", COMMIT, ["config.json"])
    assert "\n" not in str(caught.value)


def test_later_runs_work_offline(snapshot):
    snapshot.mkdir(parents=True)
    (snapshot / "config.json").write_text("{}")
    assert fetch("someone/encoder", COMMIT, ["config.json"]) == snapshot


def test_the_size_is_told_before_the_download(snapshot, monkeypatch, caplog):
    def download(repository, name, revision):
        assert "someone/encoder (500 MB)" in caplog.text
        assert revision == COMMIT
        return snapshot / name

    size = SimpleNamespace(size=250_000_000)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda url: size)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with caplog.at_level(logging.INFO):
        assert fetch("someone/encoder", COMMIT, ["one", "two"]) == snapshot
