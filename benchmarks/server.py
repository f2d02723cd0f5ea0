"""A server of a benchmark's own."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.timing import RISKQUORUM


def _listens(port: int) -> bool:
    with socket.socket() as caller:
        return caller.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def served(*command: str | Path) -> Iterator[tuple[str, int]]:
    """The address and process id of `command PORT`, by default `riskquorum serve`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    arguments = [*(command or (RISKQUORUM, "serve", "--port")), str(port)]
    headless = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen(arguments, env=headless, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not _listens(port):
                if server.poll() is not None:
                    raise RuntimeError(f"The server did not start: {arguments}")
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}", server.pid
        finally:
            server.kill()
