"""Triton: the Python backend."""

from inspectors.facts.symptom import Sign
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

_RAISED = r"(?P<raised>[A-Z]\w{0,60}(?:Error|Exception): [^\n]{0,200}?)(?:\\n|\"|$| +\|)"
_WHERE = r"(?:.{0,2000}?(?<![^\s])(?P<file>/[^\s\\]{1,200}/model\.py)\((?P<line>\d+)\))?"

_SIGNATURES = (
    # These stay plain errors, which fold under any cause that is known. Their groups serve when none is.
    Signature("Failed to initialize Python stub", rf"(?P<loading>stub)[^:]{{0,30}}: {_RAISED}{_WHERE}", Sign.ERROR),
    Signature(": Internal: ", rf"failed to (?P<loading>load) '.{{1,220}}: Internal: {_RAISED}{_WHERE}", Sign.ERROR),
    Signature(
        "Failed to process the request(s) for model ",
        rf"'(?P<model>[^']{{1,200}}?)(?:_\d+){{0,2}}', message: {_RAISED}{_WHERE}",
        Sign.ERROR,
    ),
    Signature("| UNAVAILABLE: Internal: ", rf"(?P<loading>Internal): {_RAISED}", Sign.FOLLOW_ON),
    Signature("Stub process ", r"(?P<stub>Stub) process (?:'[^']*' )?is (?:not |un)healthy", Sign.ERROR),
    Signature("cannot reshape array of size 0 into", r"ValueError: (?P<emptied>cannot) resh", Sign.ERROR, proves=False),
    Signature("stub process exited unexpectedly", r"(?P<stub>stub) process exited", Sign.ERROR),
    Signature("The stub process has exited unexpectedly", r"(?P<stub>stub) process has exited", Sign.ERROR),
)

TOPIC = Topic(_SIGNATURES)
