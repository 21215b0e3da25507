"""Short ways to give several wordings one meaning."""

import re
from collections.abc import Iterator

from inspectors.facts.symptom import Sign
from inspectors.facts.vocabulary import AnySign
from inspectors.runtimes.signature import NOT_A_WARNING as NOT_A_WARNING
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.signature import not_in_prose as not_in_prose


def unless_warned(sign: AnySign, *anchors: str) -> Iterator[Signature]:
    return (Signature(anchor, NOT_A_WARNING, sign, broad=True) for anchor in anchors)


def each(sign: AnySign, *anchors: str, broad: bool = False) -> Iterator[Signature]:
    return (Signature(anchor, sign=sign, broad=broad) for anchor in anchors)


OOM_KILLED = rf"(?:{not_in_prose('OOMKilled')}|(?:was|got|gets|being|getting|with|\() ?OOMKilled)\b(?!\W+false|\}}\}})"


def printed(sign: AnySign, *anchors: str, broad: bool = False) -> Iterator[Signature]:
    return (Signature(anchor, not_in_prose(anchor), sign, broad=broad) for anchor in anchors)


def vague(name: str, *anchors: str) -> Iterator[Signature]:
    """Errors that any known cause outranks and absorbs. A rule of last resort finds them by the detail `name`."""
    return (Signature(anchor, f"(?P<{name}>{re.escape(anchor)})", Sign.ERROR) for anchor in anchors)
