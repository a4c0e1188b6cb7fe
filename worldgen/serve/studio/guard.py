"""Who may use the studio, and how much they may send."""

from base64 import b64encode
from hashlib import sha256
from secrets import compare_digest

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_MESSAGE_BYTES = 1 << 20
MAX_UPLOAD_BYTES = 256 << 20

# The page's one inline script, which finds the globe's modules under the token.
_IMPORT_MAP = b'{"imports": {"/globe/code/": "./globe/code/"}}'
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data: blob:; "
    f"script-src 'self' 'sha256-{b64encode(sha256(_IMPORT_MAP).digest()).decode()}'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "referrer-policy": "same-origin",  # every address holds the token
    "x-content-type-options": "nosniff",
}


class Guard:
    """Every path must begin with this run's token, and all but a GET must come from our own page.

    The Host check comes before this, so the Host header names this machine.
    """

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                ours = [(name.encode(), value.encode()) for name, value in _HEADERS.items()]
                message["headers"] = list(dict([*message["headers"], *ours]).items())
            await send(message)

        refusal = self._refusal(Request(scope))
        app = PlainTextResponse(refusal, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> str:
        offered = request.scope["path"].removeprefix("/").partition("/")[0]
        if not compare_digest(offered.encode(errors="replace"), self._token.encode()):
            return "Open the address that `worldgen studio` printed. Each run has a new one."
        is_ours = request.headers.get("origin") == f"http://{request.headers['host']}"
        if request.method not in ("GET", "HEAD") and not is_ours:
            return "Only the studio's own page may change anything."
        return ""


async def body_of(request: Request, limit: int = MAX_MESSAGE_BYTES) -> bytes:
    """Refused as soon as it is known to be too long."""
    too_long = HTTPException(413, f"That is larger than the studio takes: {limit >> 20} MB.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_long
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_long
    return bytes(body)
