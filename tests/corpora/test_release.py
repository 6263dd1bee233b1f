import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from entcoref.cli import main
from entcoref.corpora import release as module
from entcoref.corpora.release import Release, download
from entcoref.errors import CorpusError

BODY = random.Random(0).randbytes(1000)


class Handler(BaseHTTPRequestHandler):
    """Each request takes the next item of `server.plan`: the bytes to send, or a status."""

    def do_GET(self):
        server = self.server
        asked = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        server.starts.append(asked)
        step = server.plan.pop(0) if server.plan else len(server.body)
        if isinstance(step, str):
            self.send_error(int(step))
            return
        start, size = asked if server.ranges else 0, len(server.body)
        self.send_response(206 if server.ranges else 200)
        if server.ranges:
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        self.send_header("Content-Length", str(size - start))
        self.end_headers()
        self.wfile.write(server.body[start : start + step])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(module, "PAUSES", (0, 0))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.ranges, server.plan, server.starts = BODY, True, [], []
        url = f"http://127.0.0.1:{server.server_port}/corefud.zip"
        server.release = Release("corefud.zip", url, len(BODY), hashlib.sha256(BODY).hexdigest())
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_broken_connection_goes_on_where_it_stopped(server):
    server.plan, shown = [300, "503", 100, 0, 200], []
    assert download(server.release, shown.append).read_bytes() == BODY
    assert server.starts == [0, 300, 300, 400, 400, 600]
    assert shown == sorted(shown) and shown[-1] == 1000


def test_a_server_without_ranges_sends_it_all_again(server):
    server.plan, server.ranges = [300], False
    assert download(server.release).read_bytes() == BODY


def test_a_later_call_goes_on_from_one_that_gave_up(server, cache):
    server.plan = [300, 0, 0, 0]
    with pytest.raises(CorpusError, match="300 of 1,000 bytes"):
        download(server.release)
    assert not (cache / "corefud.zip").exists()
    assert download(server.release).read_bytes() == BODY
    assert server.starts[-1] == 300


def test_a_wrong_checksum_leaves_nothing_behind(server, cache):
    server.body = BODY[::-1]
    found = hashlib.sha256(server.body).hexdigest()
    with pytest.raises(CorpusError, match=f"the checksum is .*{server.release.sha256}.*{found}"):
        download(server.release)
    assert not list(cache.iterdir())


@pytest.mark.parametrize("ranges", [True, False])
def test_another_file_is_refused_by_its_size(server, ranges):
    server.body, server.ranges = b"<html>Sign in</html>", ranges
    with pytest.raises(CorpusError, match="offers 20 bytes"):
        download(server.release)


def test_a_missing_file_is_not_asked_for_again(server):
    server.plan = ["404"]
    with pytest.raises(CorpusError, match="404"):
        download(server.release)
    assert server.starts == [0]


def test_only_a_damaged_release_is_fetched_again(server):
    path = download(server.release)
    download(server.release)
    assert server.starts == [0]
    path.write_bytes(BODY[::-1])
    assert download(server.release).read_bytes() == BODY


@pytest.mark.parametrize("mirror", [False, True])
def test_the_command_prints_the_path_and_logs_the_size(server, cache, capsys, monkeypatch, mirror):
    monkeypatch.setattr(module, "COREFUD", server.release)
    url = server.release.url + "?mirror" * mirror
    assert main(["corpus", "download", *["--url", url] * mirror]) == 0
    out, err = capsys.readouterr()
    assert out == f"{cache / 'corefud.zip'}\n"
    assert err == f"downloading corefud.zip (0 MB) from {url}\n"
