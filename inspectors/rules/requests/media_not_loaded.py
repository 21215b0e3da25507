"""The server cannot load an image, a video or audio that a request points to.

It is the server that opens the address, so a path on the client's machine means nothing to it. vLLM opens `file://`
addresses only under `--allowed-local-media-path`, and takes no bare path or bare base64.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import is_unset, openai_requests, spell_or
from inspectors.diagnosis.examples.requests import pictures, serve
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Stage,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.requests import RequestKey
from inspectors.facts.versions import Span

# These are frames of a traceback.
FETCHING_MEDIA = Message(
    Wording("in async_get_bytes", pattern=r'connections\.py", line \d+, in async_get_bytes'),
    Wording("in get_bytes", pattern=r'vllm/connections\.py", line \d+, in get_bytes'),
    runtime="vllm",
    fails=False,
)
NO_MEDIA_FOLDER = Message("Cannot load local files without", runtime="vllm")
OUTSIDE_MEDIA_FOLDER = Message("must be a subpath of `--allowed-local-media-path", runtime="vllm")
NOT_A_URL = Message(
    "The URL must be either a HTTP, data or file URL", "A valid 'image_url' must start with", runtime="vllm"
)
NOT_AN_IMAGE = Message("UnidentifiedImageError: ", "cannot identify image file <")
NEEDS_MEDIA_FOLDER = {"vllm": Span()}

_NETWORK = r"Timeout|aiohttp|Connect|Cancelled|gaierror|HTTPError|SSL|Network is unreachable"
_SEND = "send the file itself as a data URL (data:image/jpeg;base64,…)"


@rule(
    Scope.DEPLOYMENT,
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "RuntimeError: Cannot load local files without `--allowed-local-media-path`.",
            expect="Restart with --allowed-local-media-path and the folder of the files",
        ),
        Example(
            "ValueError: The file path /tmp/a.png must be a subpath of `--allowed-local-media-path` /data.",
            expect="a local file outside --allowed-local-media-path",
        ),
        Example(
            "ValueError: The URL must be either a HTTP, data or file URL.",
            expect="A request's media address is not a URL",
        ),
        Example(
            "PIL.UnidentifiedImageError: cannot identify image file <_io.BytesIO object at 0x7f00>",
            expect="What a request sent as an image could not be decoded",
        ),
        Example(
            'asyncio.exceptions.CancelledError: 1\n  File "/lib/vllm/connections.py", line 9, in async_get_bytes\n'
            "aiohttp.ClientConnectorError: Cannot connect to host example.com:443",
            expect="The server could not download a request's image",
        ),
        Example(
            serve() + pictures(1, "file:///data/a.png"),
            expect="Restart with --allowed-local-media-path /data, as the server sees it",
        ),
        Example(serve() + pictures(1, "/data/a.png"), expect="A request's media address is not a URL"),
        Example(serve() + pictures(1), expect=None),
        Example(serve("--allowed-local-media-path /data") + pictures(1, "file:///data/a.png"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    refused, unread = subject.symptoms(NO_MEDIA_FOLDER, OUTSIDE_MEDIA_FOLDER), subject.symptoms(NOT_A_URL, NOT_AN_IMAGE)
    is_strict = subject.has(NEEDS_MEDIA_FOLDER)
    media = [each for request in openai_requests(subject) for each in request.media] if is_strict else []
    local = next((each for each in media if each.address.startswith("file://")), None)
    bare = next((each for each in media if re.match(r"\.?/[\w.]|[\w+/]{100}", each.address)), None)
    setting = spell_or(subject, RequestKey.MEDIA_FOLDER, "--allowed-local-media-path")
    if refused or (local and is_unset(subject, RequestKey.MEDIA_FOLDER)):
        folder = shorten(local.address.removeprefix("file://").rpartition("/")[0], 120) if local else ""
        title = f"A request points to a local file, and {setting} is not set"
        if subject.symptoms(OUTSIDE_MEDIA_FOLDER):
            title = f"A request points to a local file outside {setting}"
        yield error(
            certainty=CERTAIN if refused else LIKELY,
            title=title,
            explanation="The server opens local files only under that folder, since any client could otherwise read "
            "its disk.",
            fix=f"Restart with {setting} {folder or 'and the folder of the files'}, as the server sees it, or {_SEND}.",
            evidence=[*refused, local.evidence if local else None],
        )
    elif bare or subject.symptoms(NOT_A_URL):
        yield error(
            certainty=CERTAIN if unread else LIKELY,
            title="A request's media address is not a URL",
            explanation="The server takes http, data and file URLs. A bare path or bare base64 is none of them.",
            fix=f"Either {_SEND}, or put file:// before a path on the server and start it with {setting}.",
            evidence=[*unread, bare.evidence if bare else None],
        )
    elif fetches := subject.symptoms(FETCHING_MEDIA):
        # The errors of the HTTP client come before this frame and after it.
        errors = [each for each in subject.symptoms(Sign.ERROR) if re.search(_NETWORK, each.evidence.text)]
        yield error(
            certainty=LIKELY,
            title="The server could not download a request's image, video or audio from its URL",
            explanation="It fetches the URL itself, so it needs a route to that host, and it gives up after a few "
            "seconds.",
            fix=f"Either {_SEND}, or give the server access to the host. If the host is only slow, raise "
            "VLLM_IMAGE_FETCH_TIMEOUT, which is 5 seconds, or its counterpart for video or audio.",
            evidence=[fetches[0], *errors[-1:]],
            folds=errors,
        )
    elif unread:
        yield error(
            title="What a request sent as an image could not be decoded",
            explanation="The bytes are no image: the URL gave a web page, or the base64 is cut off or has a stray "
            "prefix.",
            fix=f"Fetch the URL from the server's machine to see what it returns, or {_SEND}.",
            evidence=unread,
        )
