"""A token or header from the environment. It is looked up for each call, and stored nowhere."""

import os
import re

from inspectors.facts.safe_text import MASK
from inspectors.live.servers.address import Address
from inspectors.live.servers.errors import Denied, ServerError

_TOKEN, _HEADER = "SERVESCOPE_TOKEN", "SERVESCOPE_HEADER"
# A hyphen is two underscores, so that api-example.com does not get what is meant for api.example.com.
_IN_A_VARIABLE = str.maketrans({".": "_", ":": "_", "%": "_", "-": "__", "_": "___", "[": None, "]": None})


def _own(kind: str, address: Address) -> str:
    return f"{kind}_{address.host.upper().translate(_IN_A_VARIABLE)}_{address.port}"


def _given(kind: str, address: Address) -> tuple[str, str] | None:
    """The variable that applies, and its value."""
    names = [_own(kind, address)]
    if address.named:
        names.append(kind)
    for name in names:
        if value := os.environ.get(name, "").strip():
            return name, value
    return None


def headers_for(address: Address) -> dict[str, str]:
    """Names are in lower case, as gRPC wants them."""
    headers = {}
    if token := _given(_TOKEN, address):
        if not re.fullmatch(r"[ -~]+", token[1]):
            raise ServerError(f"{token[0]} has a character that cannot be sent in a header")
        headers["authorization"] = f"Bearer {token[1].removeprefix('Bearer ')}"
    if header := _given(_HEADER, address):
        if not (found := re.fullmatch(r"([\w.-]+) *: *([!-~][ -~]*)", header[1], re.ASCII)):
            raise ServerError(f'{header[0]} must have the form "Name: value", on one line')
        headers[found[1].lower()] = found[2]
    return headers


def without_credentials(text: str, address: Address) -> str:
    """Some servers quote what they were sent."""
    for kind in (_TOKEN, _HEADER):
        if given := _given(kind, address):
            value = given[1].partition(":")[2] if kind == _HEADER else given[1]
            if words := value.split():
                text = text.replace(words[-1], MASK)
    return text


def denied(address: Address, answer: str, detail: str) -> Denied:
    """Of the server's own words, only the name of the header that Triton expects is kept."""
    token, header = (kind if address.named else _own(kind, address) for kind in (_TOKEN, _HEADER))
    sent = " and ".join(given[0] for kind in (_TOKEN, _HEADER) if (given := _given(kind, address)))
    if expected := re.search(r"expecting header '([\w.-]{1,80})'", detail, re.ASCII):
        advice = f'set {header} to "{without_credentials(expected[1], address)}: VALUE"'
    else:
        advice = f'set {token} to its API key, or {header} to "Name: value"'
    return Denied(f"it answered {answer}{f' although {sent} was sent' if sent else ''}; {advice}")
