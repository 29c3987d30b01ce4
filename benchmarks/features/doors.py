"""The four interfaces. Each gives a call to time, and the process that does the work.

All but the command line are long-lived and have their models loaded, as they are in use.
"""

import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
import urllib3
from playwright.sync_api import Page, sync_playwright

from benchmarks.features.catalogue import Feature
from benchmarks.run_speed import KAIROS
from kairos_kg import KnowledgeBase

_PATIENCE = 600
_BROWSER = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"


@dataclass(frozen=True)
class Door:
    """`worker` is None if each call starts a process of its own."""

    offers: Callable[[Feature], object]
    call: Callable[[Feature], object]
    worker: psutil.Process | None


@contextmanager
def command_line(store: Path) -> Iterator[Door]:
    def call(feature: Feature) -> None:
        words = [*KAIROS, "--store", str(store), *feature.command.split()]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        # A status of 1 with no error is a finding, such as validation's.
        if done.returncode > 1 or re.search("^(error|Traceback)", done.stderr, re.MULTILINE):
            raise RuntimeError(done.stderr[-2000:])

    yield Door(lambda feature: feature.command, call, None)


@contextmanager
def python(store: Path) -> Iterator[Door]:
    base = KnowledgeBase(store)
    yield Door(lambda feature: feature.python, lambda each: each.python(base), psutil.Process())


@contextmanager
def http(store: Path) -> Iterator[Door]:
    def call(feature: Feature) -> None:
        for request in feature.http:
            verb, path, *rest = request.split(" ")
            given = "".join(rest)
            if given.startswith("<"):
                files = [("files", (each.name, each.read_bytes())) for each in _files(given)]
                answer = urllib3.request(verb, origin + path, fields=files, timeout=_PATIENCE)
            else:
                headers = {"Content-Type": "application/json"}
                answer = urllib3.request(
                    verb, origin + path, body=given or None, headers=headers, timeout=_PATIENCE
                )
            if answer.status != 200:
                raise RuntimeError(answer.data.decode())

    with _server(store) as (origin, process):
        yield Door(lambda feature: feature.http, call, process)


@contextmanager
def workbench(store: Path) -> Iterator[Door]:
    with _server(store) as (origin, process), sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=_BROWSER.split()
        )
        page = browser.new_page(base_url=origin)
        page.set_default_timeout(_PATIENCE * 1000)
        yield Door(lambda feature: feature.page, lambda each: _visit(page, each.page), process)


def _visit(page: Page, visit: str) -> None:
    address, _, files = visit.partition(" ")
    answer = page.goto(address)
    if not answer or not answer.ok:
        raise RuntimeError(f"{address} was refused")
    page.wait_for_function("window.did_handshake")
    if address.startswith("/query"):
        page.get_by_role("button", name="Run", exact=True).click()
        page.locator("tbody td").first.wait_for()
    if files:
        page.locator("input[type=file]").set_input_files(_files(files))
        page.get_by_label("Name of the case").fill("new")
        page.get_by_role("button", name="Start", exact=True).click()
        page.wait_for_url(re.compile(r"/case\?"))
        page.wait_for_function("window.did_handshake")


def _files(given: str) -> list[Path]:
    path = Path(given.removeprefix("<")).absolute()
    return sorted(path.iterdir()) if path.is_dir() else [path]


@contextmanager
def _server(store: Path) -> Iterator[tuple[str, psutil.Process]]:
    with tempfile.NamedTemporaryFile("w+") as log:
        words = [*KAIROS, "serve", "--port", "0", "--store", str(store)]
        process = psutil.Popen(words, stderr=log)
        try:
            while not (found := re.search(r"(http://[\d.:]+)/sparql", Path(log.name).read_text())):
                if process.poll() is not None:
                    raise RuntimeError(Path(log.name).read_text())
                time.sleep(0.1)
            yield found[1], process
        finally:
            process.kill()
            process.wait()


DOORS = {"command": command_line, "python": python, "http": http, "workbench": workbench}
