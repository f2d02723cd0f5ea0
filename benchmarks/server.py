"""A server of a benchmark's own."""

import os
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.timing import RISKQUORUM


@contextmanager
def served() -> Iterator[tuple[str, int]]:
    """The address and process id of `riskquorum serve`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    headless = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen([RISKQUORUM, "serve", "--port", str(port)], env=headless, stderr=subprocess.PIPE) as server:
        try:
            assert server.stderr and any(b"RiskQuorum is at" in line for line in server.stderr)
            yield f"http://127.0.0.1:{port}", server.pid
        finally:
            server.kill()
