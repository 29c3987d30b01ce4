"""A real Oxigraph server on a loopback port."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def oxigraph(*options):
    """Yields the URL of a new, empty server."""
    port = free_port()
    program = Path(sys.executable).with_name("oxigraph")
    words = [program, "serve", "--bind", f"127.0.0.1:{port}", *map(str, options)]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
