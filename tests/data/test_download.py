import hashlib
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from autograder.cli import main
from course_lib.data import DataError, cifar10, load_cifar10


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.requests += 1
        if site.fault == "stalls":
            site.released.wait(10)
            return
        body = site.archive[::-1] if site.fault == "corrupts" else site.archive
        self.send_response(404 if site.fault == "lacks" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:1000] if site.fault == "breaks off" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(miniature, cache, tmp_path, monkeypatch):
    folder = miniature.binary(tmp_path / "served")
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.archive = Path(shutil.make_archive(tmp_path / "a", "gztar", folder.parent)).read_bytes()
    server.requests, server.fault, server.released = 0, None, threading.Event()
    monkeypatch.setattr(cifar10, "URL", f"http://127.0.0.1:{server.server_port}/cifar.tar.gz")
    monkeypatch.setattr(cifar10, "SHA256", hashlib.sha256(server.archive).hexdigest())
    monkeypatch.setenv("SVM_COURSE_OFFLINE", "0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def command(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["svm-course", "data", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr()

    return run


def test_downloads_once_with_a_progress_bar(site, miniature, cache, capsys):
    miniature.assert_is(load_cifar10())
    assert "100%" in capsys.readouterr().err
    miniature.assert_is(load_cifar10())
    assert site.requests == 1
    assert [path.name for path in cache.iterdir()] == ["cifar-10-batches-bin"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("breaks off", "failed"), ("corrupts", "checksum"), ("lacks", "404"), ("stalls", "Timeout")],
)
def test_a_broken_download_leaves_nothing(site, miniature, cache, monkeypatch, fault, cause):
    site.fault = fault
    with monkeypatch.context() as patch, pytest.raises(DataError, match=cause):
        patch.setattr(cifar10, "TIMEOUT_SECONDS", 0.2 if fault == "stalls" else 15)
        load_cifar10()
    assert list(cache.iterdir()) == []
    site.fault = None
    site.released.set()
    miniature.assert_is(load_cifar10())


def test_what_a_killed_download_left_is_not_taken_for_a_copy(site, miniature, cache):
    (miniature.binary(cache / ".unfinished-1") / "test_batch.bin").unlink()
    miniature.assert_is(load_cifar10())


def test_offline_means_no_request(site, monkeypatch):
    monkeypatch.setenv("SVM_COURSE_OFFLINE", "1")
    with pytest.raises(DataError):
        load_cifar10()
    assert site.requests == 0


def test_the_command_downloads(site, command):
    code, said = command()
    assert (code, site.requests) == (0, 1)
    assert "ready: 24 images" in said.out


def test_the_command_mends_the_cache_from_a_copy(miniature, cache, tmp_path, command):
    (miniature.binary(cache) / "data_batch_2.bin").write_bytes(b"short")
    code, said = command()
    assert code == 2
    assert said.err.count("\n") == 1 and "data_batch_2.bin has 5 bytes" in said.err
    assert command(miniature.python(tmp_path))[0] == 0
    miniature.assert_is(load_cifar10())


def test_a_damaged_copy_is_not_cached(miniature, cache, tmp_path, command):
    folder = miniature.python(tmp_path)
    (folder / "test_batch").write_bytes(b"")
    assert command(folder)[0] == 2
    assert list(cache.iterdir()) == []
