"""The guard in front of every page, route and socket."""

import re
import secrets
from contextlib import suppress
from urllib.parse import quote, urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config

from pages.state.grants import Grants
from pages.state.identity import Browser, identify, is_direct, pass_to_pages, recognises_owner

TOKEN = secrets.token_urlsafe(24)

_OTHER_SITE = "Requests from other sites are refused. A proxy must pass the Host header on unchanged."
_NOT_DIRECT = "Open this as localhost and with no proxy, or open the address with the token that it printed at start."
_NEEDS_TOKEN = "This dashboard needs a token. Open the address that it printed at start, or ask whoever started it."


def base_path() -> str:
    """Such as /servescope. Empty at the root."""
    return f"/{config.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def _cookie_name(request: HTTPConnection, purpose: str) -> str:
    """Browsers share a host's cookies between its ports, and two dashboards must not.

    The port is that of the Host header, since two tunnels may both lead to a port 8501.
    """
    port = None
    with suppress(ValueError):
        port = urlsplit(f"//{request.headers.get('host', '')}").port
    return re.sub(r"\W", "_", f"servescope_{purpose}_{port or ''}{base_path()}", flags=re.ASCII)


def _cookie(request: HTTPConnection, purpose: str) -> str | None:
    return request.cookies.get(_cookie_name(request, purpose))


def _set_cookie(request: HTTPConnection, purpose: str, value: str) -> str:
    """The header's value. The path keeps the cookie from the other applications behind a proxy."""
    cookie = f"{_cookie_name(request, purpose)}={value}; Path={base_path() or '/'}; HttpOnly; SameSite=Lax"
    return f"{cookie}; Secure" if request.scope["scheme"] == "https" else cookie


def _is_token(given: str | None) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), TOKEN.encode())


def _is_same_origin(request: HTTPConnection) -> bool:
    origin = request.headers.get("origin")
    try:
        return not origin or urlsplit(origin).netloc == request.headers.get("host", "")
    except ValueError:
        return False


def _take_token(request: HTTPConnection, browser: Browser) -> Response:
    """Redirects to the same address without the token."""
    headers = {"cache-control": "no-store"}
    if not browser.is_owner:  # The owner needs no such cookie, and their browser would show it to other local ports.
        headers["set-cookie"] = _set_cookie(request, "token", TOKEN)
    rest = urlencode([item for item in request.query_params.multi_items() if item[0] != "token"])
    # Relative, so that it holds behind a proxy. Some clients take a bare "?" for the same address, token and all.
    page = quote(request.scope["path"].rpartition("/")[2], safe="")
    return RedirectResponse(f"./{page}?{rest}".removesuffix("?"), 303, headers)


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._grants = Grants()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        # The cookie is what lets a browser's sources outlive a reload.
        cookie = _cookie(request, "visitor") or secrets.token_urlsafe(24)
        browser = identify(request, cookie)
        if response := self._answer_here(request, browser):
            if scope["type"] == "http":
                await response(scope, receive, send)
            else:
                await send({"type": "websocket.close"})
            return
        pass_to_pages(scope, browser)
        if scope["type"] == "websocket":
            await self._app(scope, *self._grants.watch_socket(browser, receive, send))
            return

        is_new = not _cookie(request, "visitor") and "text/html" in request.headers.get("accept", "")

        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if is_new:
                    headers.append("set-cookie", _set_cookie(request, "visitor", cookie))
                # A proxy's cache would hand one visitor's download, or cookie, to the next.
                if is_new or "cache-control" not in headers:
                    headers["cache-control"] = "no-store"
            await send(message)

        await self._app(scope, receive, send_privately)

    def _answer_here(self, request: HTTPConnection, browser: Browser) -> Response | None:
        """The response, for a request that does not get through to Streamlit."""
        # Streamlit would look up this machine's public address to judge a foreign origin.
        if not _is_same_origin(request):
            return PlainTextResponse(_OTHER_SITE, 403)
        if _is_token(request.query_params.get("token")) and request.scope["type"] == "http":
            return _take_token(request, browser)
        if not browser.is_owner and not _is_token(_cookie(request, "token")):
            if recognises_owner() and not is_direct(request):
                return PlainTextResponse(_NOT_DIRECT, 403)
            return PlainTextResponse(_NEEDS_TOKEN, 401)
        route = request.scope["path"].removeprefix(request.scope.get("root_path", "")).removeprefix(base_path())
        if not self._grants.may_request(browser, route):
            return PlainTextResponse("File not found", 404)
        return None
