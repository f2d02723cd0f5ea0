"""The check that every request passes before it reaches a page, whatever Streamlit's own settings say."""

from collections.abc import Container
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from .options import ServeOptions, is_loopback

PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")
UPLOAD_PATH = "/_stcore/upload_file/"


def refusal(request: HTTPConnection, options: ServeOptions, admitted_sessions: Container[str]) -> str | None:
    """Why this request is not served, or None if it is."""
    host = request.headers.get("host", "").lower()
    name = host.partition("]")[0].removeprefix("[") if host.startswith("[") else host.partition(":")[0]
    public = urlsplit(options.public_url or "")
    if not options.on_network:
        # No login guards this server, so a proxy, another launcher or a rebound DNS name must not open it up.
        from_here = request.client is not None and is_loopback(request.client.host)
        if not from_here or not is_loopback(name) or any(header in request.headers for header in PROXY_HEADERS):
            return "This server is for its own computer only. To share it, start it with --host or --public-url."
    elif options.public_url and name != public.hostname and not is_loopback(name):
        return f"This server answers at {options.public_url} only."
    # Streamlit would look up the computer's external address to judge another origin.
    origin = request.headers.get("origin")
    if origin and origin.lower().partition("://")[2] not in {host, public.netloc or host}:
        return "This server takes no requests from other sites."
    _, is_upload, session_and_file = request.scope["path"].partition(UPLOAD_PATH)
    if is_upload and not options.takes_uploads:
        return "This server takes no uploads."
    if is_upload and options.needs_login and session_and_file.partition("/")[0] not in admitted_sessions:
        return "Sign in to upload a file."
    return None


class Guard:
    """ASGI middleware that turns refused requests away before their body is read."""

    def __init__(self, app: ASGIApp, options: ServeOptions, admitted_sessions: Container[str]) -> None:
        self.app, self.options, self.admitted_sessions = app, options, admitted_sessions

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        reason = scope["type"] != "lifespan" and refusal(HTTPConnection(scope), self.options, self.admitted_sessions)
        if reason:
            answer = PlainTextResponse(reason, 403) if scope["type"] == "http" else WebSocketClose(1008)
        await answer(scope, receive, send)
