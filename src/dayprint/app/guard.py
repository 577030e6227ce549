"""Let in only the browser that was given this launch's token, and only from the app's own pages."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
UPLOAD_PATH = "/search-by-photo"
LARGEST_UPLOAD = 64_000_000
LARGEST_CHANGE = 1_000_000
LOCKED_DOWN = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'"
_COOKIE = "dayprint"
_HEADERS = {
    "Content-Security-Policy": f"{LOCKED_DOWN}; img-src 'self'; style-src 'self'; "
    "script-src 'self'; connect-src 'self'; form-action 'self'",
    "Cache-Control": "no-store",  # A forgotten photo must not outlast the study's copy.
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Wraps the site, which it moves under a random path.

    Browsers send a cookie to every port of a host, but only for the cookie's path. The random path
    keeps it from other local servers, and lets two apps run side by side.
    """

    def __init__(self, site: ASGIApp, port: int) -> None:
        self._site = site
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}
        self._door = f"http://{LOOPBACK}:{port}/?token="
        self._root = f"/{secrets.token_hex(8)}"
        self._token, self._session = secrets.token_urlsafe(), secrets.token_urlsafe()
        self._single_use: str | None = None
        self.url = self._door + self._token

    def single_use_url(self) -> str:
        """For a browser's command line, which other users of the computer can read."""
        self._single_use = secrets.token_urlsafe()
        return self._door + self._single_use

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._site(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._intercept(HTTPConnection(scope)) or self._site
        await answer({**scope, "root_path": self._root}, receive, send_guarded)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        """The answer to a request that is not to reach the site."""
        headers, method, path = request.headers, request.scope["method"], request.scope["path"]
        if headers.get("host") not in self._hosts:
            return PlainTextResponse(f"dayprint answers at {LOOPBACK} only.", 403)
        if method not in ("GET", "POST"):
            return PlainTextResponse("dayprint takes GET and POST only.", 405)
        own_origin = f"http://{headers['host']}"
        if headers.get("origin", own_origin if method == "GET" else None) != own_origin:
            return PlainTextResponse("dayprint takes requests from its own pages only.", 403)
        if path == "/" and self._redeem(request.query_params.get("token")):
            return self._welcome(headers.get("sec-fetch-site") == "cross-site")
        is_inside = path.startswith(f"{self._root}/")
        if not (is_inside and _same(request.cookies.get(_COOKIE), self._session)):
            return PlainTextResponse("Open the address that `dayprint serve` printed.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("A request must state its length.", 411)
        limit = LARGEST_UPLOAD if path == self._root + UPLOAD_PATH else LARGEST_CHANGE
        if int(headers.get("content-length", 0)) > limit:
            return PlainTextResponse(f"That is more than the limit of {limit / 1e6:g} MB.", 413)
        return None

    def _redeem(self, token: str | None) -> bool:
        if _same(token, self._single_use):
            self._single_use = None
            return True
        return _same(token, self._token)

    def _welcome(self, from_another_site: bool) -> Response:
        """Exchange the token for the cookie, and take it out of the address bar."""
        home = f"{self._root}/"
        # A redirect would still count as the other site's request, and go without the cookie.
        onward = {"Refresh": f"0; url={home}"} if from_another_site else {"Location": home}
        response = PlainTextResponse(
            "Opening dayprint…",
            200 if from_another_site else 303,
            onward | {"Referrer-Policy": "no-referrer"},
        )
        response.set_cookie(_COOKIE, self._session, path=home, httponly=True, samesite="strict")
        return response


def _same(given: str | None, secret: str | None) -> bool:
    return bool(given and secret and secrets.compare_digest(given.encode(), secret.encode()))
