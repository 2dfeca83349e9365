import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120


@pytest.fixture
def page():
    """A Chromium tab. Requests that would leave this machine are refused, and fail the test."""
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on PATH")
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        context = browser.new_context(viewport={"width": 1280, "height": 900})
        context.route(lambda url: urlsplit(url).hostname not in ("localhost", "127.0.0.1"), refuse)
        context.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        yield context.new_page()
        browser.close()
    assert outside == []


@pytest.fixture
def serve(tmp_path):
    with servers(tmp_path) as start:
        yield start


@contextmanager
def servers(tmp_path):
    """Starts `python -m ...` with Jupyter's settings kept apart, and returns the URL it prints."""
    started = []

    def start(*arguments, python=sys.executable, **options):
        folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        log = tmp_path / f"server-{len(started)}.log"
        with log.open("w") as output:
            server = psutil.Popen(
                [python, "-m", *map(str, arguments)],
                **{"env": os.environ | {name: str(tmp_path / name) for name in folders}} | options,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        started.append(server)
        deadline = time.monotonic() + PATIENCE
        while not (url := re.search(r"http://\S+\?token=[0-9a-f]+(?=\s)", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        return url[0]

    try:
        yield start
    finally:
        for server in started:
            for process in [*server.children(recursive=True), server]:
                process.kill()
            server.wait()
