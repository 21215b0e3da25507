"""What happens once, when the server starts."""

import os
import sys
import tempfile
import threading
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from html import escape
from pathlib import Path

from streamlit import config

from inspectors.cli import USAGE_STATUS
from inspectors.cli.dashboard import Launch, adopt
from inspectors.cli.progress import progress_bar
from inspectors.diagnosis.catalogue import use_team_rules
from inspectors.facts.errors import InputError
from pages.state.access import TOKEN, base_path
from pages.state.identity import USER_HEADERS, is_shared, recognises_owner
from pages.state.monitoring import watch_all

_OWNER_UNKNOWN = (
    "This system does not tell which user connects, so everyone needs the token. "
    "Name paths and servers on the command line."
)


def read_arguments(script: str) -> None:
    """Streamlit passes them on unread, and a --require-token must not be dropped in silence."""
    try:
        if sys.argv[1:] and Path(sys.argv[0]).name == Path(script).name:
            adopt(sys.argv[1:])
        if folders := Launch.current().rules:
            use_team_rules(folders)
    except InputError as error:
        print(f"servescope: {error}", file=sys.stderr)
        sys.exit(USAGE_STATUS)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # config.toml says so too, but an environment variable would overrule it.
    config.set_option("browser.gatherUsageStats", False)
    config.set_option("server.trustedUserHeaders", USER_HEADERS)
    with ExitStack() as on_exit:
        with progress_bar():
            on_exit.callback(watch_all().stop)
        url = _own_url()
        with_token = f"{url}?token={TOKEN}"
        if recognises_owner():
            print(f"Servescope is at {url}\nOther users need this address, and are visitors: {with_token}", flush=True)
        elif is_shared():
            print(f"Servescope is at {with_token}", flush=True)
        else:
            print(f"Servescope is at {with_token}\n{_OWNER_UNKNOWN}", flush=True)
        if Launch.current().open_browser and not is_shared():
            first_page = url if recognises_owner() else on_exit.enter_context(_private_redirect(with_token))
            threading.Thread(target=_open_browser, args=(first_page,), daemon=True).start()
        yield


def _own_url() -> str:
    host = config.get_option("server.address")
    if host in (None, "", "0.0.0.0", "::"):
        host = "localhost"
    elif ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{config.get_option('server.port')}{base_path()}/"


@contextmanager
def _private_redirect(url: str) -> Iterator[str]:
    """A file that leads to `url`, in a folder of this user's alone. Anyone can read a browser's command line."""
    with tempfile.TemporaryDirectory(prefix="servescope-") as folder:
        page = Path(folder, "open.html")
        page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={escape(url)}">', encoding="utf-8")
        yield page.as_uri()


def _open_browser(url: str) -> None:
    try:
        browser = webbrowser.get()
    except webbrowser.Error:
        return
    # Over SSH the only browser may be a text one, which would take over the terminal.
    if type(browser) not in (webbrowser.GenericBrowser, webbrowser.Elinks) or "BROWSER" in os.environ:
        browser.open(url)
