"""Tells a sentence that quotes a setting from the command or the JSON that it is about."""

import re

MAX_SENTENCE = 2000
CONFIG_NAMES = (".json", ".yaml", ".yml", ".py", ".pbtxt", ".sh")

_QUOTED = re.compile(r"""`[^`]*+`|"(?:[^"\\]|\\.)*+"|(?<!\w)'[^']*+'|(?<!\S)(?:#|//).*""")
_QUOTES_CODE = re.compile(r"""`[^`]++`|^[^"'{\[]*+"\w++"\s*+:""")
_WORD = re.compile(r"(?<!\S)(?!(?:true|false|null)\b)[A-Za-z][a-z']*+(?=[,.:;!?]?(?:\s|$))", re.IGNORECASE)
_ENGLISH = re.compile(r"(?i)i|we|my|our|the|this|that|it|is|was|with|when|but|and|because|tried")
_CHINESE = re.compile(r"(?<![\w/=-])[\u4e00-\u9fff]{2}")


def is_sentence(name: str, line: str) -> bool:
    """`name` is that of the text. A config or a script has no sentences but its comments, which are not read."""
    if name.endswith(CONFIG_NAMES) or len(line) > MAX_SENTENCE:
        return False
    rest = _QUOTED.sub(" ", line)
    words = _WORD.findall(rest)
    if _QUOTES_CODE.search(line):
        return bool(words or _CHINESE.search(rest))
    return any(map(_ENGLISH.fullmatch, words)) or bool(_CHINESE.match(rest.lstrip()))
