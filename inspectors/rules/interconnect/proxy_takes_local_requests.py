"""A proxy variable sends a request for the server's own address to the proxy.

Python's HTTP clients obey `http_proxy` and `all_proxy` even for this machine, unless `no_proxy` lists the address.
SGLang warms up by calling itself, and stops when that fails. With `--host 0.0.0.0`, older releases call 0.0.0.0 and
newer ones 127.0.0.1. A script that polls any runtime's health page meets the same proxy.
"""

import ipaddress
from collections.abc import Iterator
from contextlib import suppress

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.machine import environment_variable
from inspectors.diagnosis.rule import (
    ERROR,
    LIKELY,
    POSSIBLE,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    rule,
)
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.symptom import Sign, detail
from inspectors.facts.units import listed
from inspectors.facts.versions import Span

OWN_REQUEST_PROXIED = Message(
    # The warm-up's own assertion. These are the statuses that a proxy answers with.
    Wording("res=<Response [", pattern=r"Error: res=<Response \[(?P<status>40[37]|50[234])\]>", runtime="sglang"),
    Wording(
        "ProxyError: HTTPConnectionPool(", pattern=r"with url: http://(?P<target>localhost|127\.0\.0\.1|0\.0\.0\.0)[:/]"
    ),
)
WARMS_UP_OVER_HTTP = {"sglang": Span()}

_PROXY, _SERVE = "export http_proxy=http://gateway:8080\n", "python -m sglang.launch_server --model org/m"


def _either_case(subject: Subject, name: str) -> Setting | None:
    return environment_variable(subject, name) or environment_variable(subject, name.upper())


def _exempts(entry: str, host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host) in ipaddress.ip_network(entry, strict=False)
    return entry == "*" or (bool(entry) and host.endswith(entry.partition(":")[0]))


def _warm_up_hosts(subject: Subject) -> list[str]:
    host, rank, skips = (
        subject.settings.get(name, Origin.LAUNCH) for name in ("host", "node_rank", "skip_server_warmup")
    )
    if not subject.has(WARMS_UP_OVER_HTTP) or skips or (rank and rank.whole) or (host and host.unresolved):
        return []
    if not host:
        return ["127.0.0.1"]
    return ["0.0.0.0", "127.0.0.1"] if host.text == "0.0.0.0" else [host.text]


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_PROXY + _SERVE, expect="Add 127.0.0.1,localhost,0.0.0.0 to no_proxy"),
        Example(
            _PROXY + "export no_proxy=localhost,127.0.0.1\n" + _SERVE + " --host 0.0.0.0",
            expect="Add 0.0.0.0,localhost,127.0.0.1 to no_proxy",
        ),
        Example(
            "AssertionError: res=<Response [403]>, res.text='Access denied'", expect="http_proxy, which answered 403"
        ),
        Example(
            "Initialization failed. warmup error: Traceback (most recent call last):\nAssertionError: res=<Response "
            "[502]>",
            expect="http_proxy, which answered 502",
        ),
        Example(
            "requests.exceptions.ProxyError: HTTPConnectionPool(host='gateway', port=8080): Max retries exceeded with "
            "url: http://localhost:8000/health (Caused by ProxyError('Unable to connect to proxy'))",
            expect="A request to localhost went to the proxy in http_proxy",
        ),
        Example(_PROXY + "export NO_PROXY=127.0.0.0/8\n" + _SERVE, expect=None),
        Example(_PROXY + "export no_proxy=$INTERNAL\n" + _SERVE, expect=None),
        Example(_PROXY + "unset http_proxy\n" + _SERVE, expect=None),
        Example(_PROXY + _SERVE + " --skip-server-warmup", expect=None),
        Example(_PROXY + "vllm serve org/m", expect=None),
        Example("export https_proxy=http://gateway:8080\n" + _SERVE, expect=None),
        Example("AssertionError: res=<Response [500]>, res.text=''", expect=None),
    ],
    sources=["https://github.com/sgl-project/sglang/issues/9814", "https://github.com/sgl-project/sglang/pull/7341"],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen, exempt = subject.symptoms(OWN_REQUEST_PROXIED), _either_case(subject, "no_proxy")
    proxies = (_either_case(subject, name) for name in ("http_proxy", "all_proxy"))
    proxy = next((each for each in proxies if each and each.value), None)
    entries = [entry.strip() for entry in str(exempt.value).split(",")] if exempt else []
    hosts = [target] if (target := detail(seen, "target")) else _warm_up_hosts(subject)
    missing = [host for host in hosts if not any(_exempts(entry, host) for entry in entries)]
    is_known = proxy and not proxy.unresolved and not (exempt and exempt.unresolved)
    if not seen and not (is_known and missing and subject.settings.of(Origin.LAUNCH) and not subject.started):
        return
    status, name = detail(seen, "status"), proxy.spelling if proxy else "http_proxy"
    needed = ",".join(dict.fromkeys([*missing, "localhost", "127.0.0.1", "0.0.0.0"]))
    request = f"A request to {target}" if target else "The server's warm-up request to itself"
    title = f"{request} {'went' if seen else 'may go'} to the proxy in {name}"
    if status:
        title += f", which answered {status}"
    why = "A proxy on another machine cannot reach this one's local addresses"
    why += "." if target else ", and the server stops when its warm-up fails."
    if proxy and missing:
        why = f"no_proxy does not list {listed(missing, 'or')}. {why}"
    can_patch = is_known and missing and entries and entries[0]
    yield Problem(
        severity=ERROR if seen else WARNING,
        certainty=LIKELY if seen else POSSIBLE,
        title=title,
        explanation=why,
        fix=f"Add {needed} to no_proxy where the server starts, or unset {name}. Downloads need only https_proxy.",
        evidence=[*seen, proxy, exempt],
        patch=edits.change(exempt, ",".join([*missing, entries[0]])) if can_patch else None,
        folds=[each for each in subject.symptoms(Sign.ERROR) if seen and "warmup error" in each.evidence.text.lower()],
    )
