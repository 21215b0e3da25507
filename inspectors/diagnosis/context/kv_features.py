"""The releases in which a feature of the KV cache fails, where several rules ask."""

from inspectors.facts.versions import Span

STOPS_WITHOUT_PAGED_FMHA = {"tensorrt-llm": Span(before="0.13")}
SAVING_FP8_PROMPT_CORRUPTS = {"edge-llm": Span("0.5", "0.7")}
