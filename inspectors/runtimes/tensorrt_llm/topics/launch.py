"""TensorRT-LLM: the flags of `trtllm-serve`, and its YAML."""

import re
from collections.abc import Iterable

from inspectors.facts.fact import Fact, Facts
from inspectors.facts.settings import Settings
from inspectors.facts.versions import Span
from inspectors.runtimes.options_files import file_wins, flags_win
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

_EARLY_1_3 = re.compile(r"1\.3\.0rc(?:1[0-6]|\d)(?!\d)")
"""The candidates that came out before a flag was made to win over the YAML."""

_SIGNATURES = (Signature("Usage: trtllm-serve "),)


def _derive(facts: Facts, settings: Settings) -> Iterable[Fact]:
    is_late = Span(since="1.3").covers(facts.releases) and not _EARLY_1_3.match(facts.version or "")
    return flags_win(facts, settings) if is_late else file_wins(facts)


TOPIC = Topic(_SIGNATURES, derive=_derive)
