"""The guard in front of every page, route and socket."""

import ipaddress
import secrets
from functools import cache
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config

from inspectors.cli.dashboard import Launch


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


@cache
def token() -> str | None:
    """Required on any address but loopback, and wherever it was asked for."""
    needed = Launch.current().require_token or not is_loopback(config.get_option("server.address"))
    return secrets.token_urlsafe(24) if needed else None


def cookie_name(purpose: str) -> str:
    """Browsers share a host's cookies between its ports, and two dashboards must not."""
    return f"servescope_{purpose}_{config.get_option('server.port')}"


def _is_token(given: str | None) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), (token() or "").encode())


def _answer_here(request: HTTPConnection) -> Response | None:
    """The response, for a request that does not get through to Streamlit."""
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    try:
        own_name, same_origin = (
            is_loopback(urlsplit(f"//{host}").hostname),
            not origin or urlsplit(origin).netloc == host,
        )
    except ValueError:
        own_name = same_origin = False
    # Streamlit would look up this machine's public address to judge a foreign origin.
    if not same_origin:
        return PlainTextResponse("Requests from other sites are refused.", 403)
    if not token():
        # A foreign name that resolves to 127.0.0.1 would let a web page read this machine's files.
        return None if own_name else PlainTextResponse("Open this as localhost, or start it with --require-token.", 403)
    if _is_token(request.query_params.get("token")) and request.scope["type"] == "http":
        rest = urlencode([item for item in request.query_params.multi_items() if item[0] != "token"])
        response = RedirectResponse(f"?{rest}", 303)
        response.set_cookie(cookie_name("token"), token() or "", httponly=True, samesite="lax")
        return response
    if _is_token(request.cookies.get(cookie_name("token"))):
        return None
    return PlainTextResponse("This dashboard needs a token. Open the address that it printed at start.", 401)


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        if response := _answer_here(request):
            await (response(scope, receive, send) if scope["type"] == "http" else send({"type": "websocket.close"}))
            return

        async def send_with_visitor_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{cookie_name('visitor')}={secrets.token_urlsafe(24)}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        # The cookie is what lets a visitor's sources outlive a reload.
        is_new = cookie_name("visitor") not in request.cookies and "text/html" in request.headers.get("accept", "")
        await self._app(scope, receive, send_with_visitor_cookie if is_new else send)
