"""The server cannot load an image, a video or audio that a request points to.

It is the server that opens the address, so a path on the client's machine means nothing to it. vLLM opens `file://`
addresses only under `--allowed-local-media-path`, and takes no bare path or bare base64.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import flag, is_unset, openai_requests, weight
from inspectors.diagnosis.examples.requests import pictures, serve
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.requests import RequestKey, RequestNotice, RequestSign, RequestTrait

_NETWORK = r"Timeout|aiohttp|Connect|Cancelled|gaierror|HTTPError|SSL|Network is unreachable"
_SEND = "send the file itself as a data URL (data:image/jpeg;base64,…)"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "RuntimeError: Cannot load local files without `--allowed-local-media-path`.",
        "ValueError: The URL must be either a HTTP, data or file URL.",
        "PIL.UnidentifiedImageError: cannot identify image file <_io.BytesIO object at 0x7f00>",
        'asyncio.exceptions.CancelledError: 1\n  File "/lib/vllm/connections.py", line 9, in async_get_bytes\n'
        "aiohttp.ClientConnectorError: Cannot connect to host example.com:443",
        serve() + pictures(1, "file:///data/a.png"),
        serve() + pictures(1, "/data/a.png"),
    ],
    silent=[serve() + pictures(1), serve("--allowed-local-media-path /data") + pictures(1, "file:///data/a.png")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    refused, unread = subject.symptoms(RequestSign.LOCAL_MEDIA_REFUSED), subject.symptoms(RequestSign.MEDIA_UNREADABLE)
    is_strict = subject.has(RequestTrait.NEEDS_MEDIA_FOLDER)
    media = [each for request in openai_requests(subject) for each in request.media] if is_strict else []
    local = next((each for each in media if each.address.startswith("file://")), None)
    bare = next((each for each in media if re.match(r"\.?/[\w.]|[\w+/]{100}", each.address)), None)
    setting = flag(subject, RequestKey.MEDIA_FOLDER, "--allowed-local-media-path")
    if refused or (local and is_unset(subject, RequestKey.MEDIA_FOLDER)):
        folder = shorten(local.address.removeprefix("file://").rpartition("/")[0], 120) if local else ""
        outside = refused and "outside" in refused[0].details
        yield Alarm(
            weight(subject, refused),
            CERTAIN if refused else LIKELY,
            f"A request points to a local file{f' outside {setting}' if outside else f', and {setting} is not set'}",
            "The server opens local files only under that folder, since any client could otherwise read its disk.",
            f"Restart with {setting} {folder or 'and the folder of the files'}, as the server sees it, or {_SEND}.",
            [*refused, local.evidence if local else None],
            # There is no patch, since the folder comes from a client, which could name one that holds secrets.
        )
    elif bare or (unread and "scheme" in unread[0].details):
        yield Alarm(
            weight(subject, unread),
            CERTAIN if unread else LIKELY,
            "A request's media address is not a URL",
            "The server takes http, data and file URLs. A bare path or bare base64 is none of them.",
            f"Either {_SEND}, or put file:// before a path on the server and start it with {setting}.",
            [*unread, bare.evidence if bare else None],
        )
    elif fetches := subject.symptoms(RequestNotice.FETCHING_MEDIA):
        # The errors of the HTTP client come before this frame and after it.
        errors = [each for each in subject.symptoms(Sign.ERROR) if re.search(_NETWORK, each.evidence.text)]
        yield Alarm(
            weight(subject, fetches),
            LIKELY,
            "The server could not download a request's image, video or audio from its URL",
            "It fetches the URL itself, so it needs a route to that host, and it gives up after a few seconds.",
            f"Either {_SEND}, or give the server access to the host. If the host is only slow, raise "
            "VLLM_IMAGE_FETCH_TIMEOUT, which is 5 seconds, or its video or audio twin.",
            [fetches[0], *errors[-1:]],
            folds=errors,
        )
    elif unread:
        yield Alarm(
            weight(subject, unread),
            CERTAIN,
            "What a request sent as an image could not be decoded",
            "The bytes are no image: the URL gave a web page, or the base64 is cut off or has a stray prefix.",
            f"Fetch the URL from the server's machine to see what it returns, or {_SEND}.",
            unread,
        )
