"""Finds tokens, keys and passwords. An export holds whole files, so it also hides what is only likely to be one."""

import re
from collections.abc import Iterator

from inspectors.facts.secret_shapes import HEADER, QUOTE, VALUE, VARIABLE, WORD, may_be_secret, secret_spans
from inspectors.share.redaction.found import Found, Private, Shape, block_scalars

_WORD = rf"token|auth|(?-i:[Pp]wd)|{WORD}"
_NO_HASH = r"(?<!COMMIT)(?<!_REF)(?<!SHA)(?<!SHA256)(?<!HASH)(?<!REVISION)"

_PATTERNS = (
    ("=", rf"""^[ -]*+(?:export )?{VARIABLE}=(?P<v>[^\s"'][^\s"']*+)(?<!;)"""),
    ("=", rf'"{VARIABLE}=(?P<v>[^"\\\n]++)"(?=,|\s*+\])'),
    ("value", rf"""\bvalue"?: ?{VALUE}[,\s]++"?name"?: ?["']?(?:{VARIABLE}|{HEADER})(?![\w-])"""),
    (
        "token|auth|pw|pass|key",
        rf"(?i)(?<![\w-])(?<![a-z] )(?!token: \d{{1,9}}\b)(?:{_WORD}){QUOTE}[ ]?[=:][ ]*+\\{{0,3}}{VALUE}",
    ),
    (
        "=",
        rf"(?<![\w.-])[A-Z][A-Z\d_]{{2,60}}+{_NO_HASH}=[\"']?"
        r"(?P<v>(?=[\w+=]{0,200}\d)(?=[\w+=]{0,200}[a-z])[A-Za-z\d+=]{24,400}+)(?![\w/.-])",
    ),
)
_SHAPES = [Shape(Private.SECRET, *each) for each in _PATTERNS]
_BLOCK_NAMES = re.compile(rf"{VARIABLE}|(?i:{_WORD})")
_IS_SECRET_DOCUMENT = re.compile(rf"\bkind{QUOTE}: *+{QUOTE}Secret\b")
_YAML_DATA = re.compile(r"(?m)^( *+)(?:stringData|data):[ \t\r]*+\n((?:\1 ++\S.*+\n?)++)")
_YAML_VALUE = re.compile(r"""(?m)^ *+(?:[\w.-]++: *+["']?)?+([^\s"'|>][^\n"']*+)""")
_JSON_DATA = re.compile(r'"(?:stringData|data)\\?": ?\{[^{}]*+')
_JSON_VALUE = re.compile(r': ?\\?"([^"\\]++)')
_OF_A_REPLY = re.compile(r'",\s{0,80}"(?:logprob|bytes)"')


def find_secrets(text: str, lower: str) -> Iterator[Found]:
    shaped = (found for shape in _SHAPES for found in shape.find(text, lower))
    for found in (*_labelled(text), *shaped, *block_scalars(text, _BLOCK_NAMES, Private.SECRET), *_of_manifests(text)):
        if _OF_A_REPLY.match(text, found.end):
            yield found._replace(kind=Private.TEXT)
        elif may_be_secret(text, found.start, found.end):
            yield found


def _labelled(text: str) -> Iterator[Found]:
    for start, end in secret_spans(text):
        quote = 1 if text[start] in "\"'" else 0
        yield Found(start + quote, start + len(text[start:end].rstrip("\\")) - quote, Private.SECRET)


def _of_manifests(text: str) -> Iterator[Found]:
    """The data of a Kubernetes Secret, also where an annotation repeats it."""
    if not _IS_SECRET_DOCUMENT.search(text):
        return
    start = 0
    for document in text.split("\n---"):
        end = start + len(document)
        if _IS_SECRET_DOCUMENT.search(document):
            for block in _YAML_DATA.finditer(text, start, end):
                yield from (Found(*each.span(1), Private.SECRET) for each in _YAML_VALUE.finditer(text, *block.span(2)))
            for block in _JSON_DATA.finditer(text, start, end):
                yield from (Found(*each.span(1), Private.SECRET) for each in _JSON_VALUE.finditer(text, *block.span()))
        start = end + len("\n---")
