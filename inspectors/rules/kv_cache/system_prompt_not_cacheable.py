"""Requests ask to save the system prompt's KV cache, and it cannot be saved or reused safely.

Edge-LLM saves only a system prompt of plain text, and reuses it only for exactly the same text. With Qwen3-VL on 0.6 a
crash has been reported in the step that saves it.
"""

from collections.abc import Iterator
from itertools import pairwise
from os.path import commonprefix

from inspectors.diagnosis.context.kv_features import SAVING_FP8_PROMPT_CORRUPTS
from inspectors.diagnosis.context.requests.asking import model_names
from inspectors.diagnosis.examples.requests import edge_engine, line
from inspectors.diagnosis.rule import LIKELY, POSSIBLE, Example, Problem, Scope, Subject, rule, warning
from inspectors.diagnosis.symptoms.general import CUDA_ILLEGAL_ACCESS
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import Request

_TEXT = "You describe photographs of warehouse shelves."


def _file(*systems: object) -> str:
    saves = {"save_system_prompt_kv_cache": True}
    return line(requests=[{"messages": [{"role": "system", "content": each}], **saves} for each in systems])


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            _file([{"type": "image", "image": "a.png"}]),
            expect="save_system_prompt_kv_cache is set for a system message with image",
        ),
        Example(_file(_TEXT, _TEXT + " "), expect="The requests' system prompts differ only slightly"),
        Example(
            _file(_TEXT) + edge_engine() + "tensorrt-edgellm-export-llm --model_dir Qwen/Qwen3-VL-4B-Instruct",
            expect="save_system_prompt_kv_cache may crash this Qwen3-VL engine with an",
        ),
        Example(_file(_TEXT, _TEXT) + edge_engine(), expect=None),
        Example(_file(_TEXT, "You translate."), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-Edge-LLM/issues/74"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (saves := subject.facts.get(Key.SAVE_SYSTEM_PROMPT)):
        return
    flag, sent = subject.spell(Key.SAVE_SYSTEM_PROMPT), subject.records(Request)
    texts = sorted({request.system[:4000] for request in sent if request.system})
    pairs = pairwise(texts)
    is_vision = "qwen3-vl" in model_names(subject) or subject.settings.get("num_deepstack_features", Origin.ENGINE)
    is_judged = subject.symptoms(CUDA_ILLEGAL_ACCESS) or subject.facts.text(Key.KV_DTYPE) == "fp8"
    if item := next((each for request in sent for each in request.media if each.role == "system"), None):
        yield warning(
            certainty=LIKELY,
            title=f"{flag} is set for a system message with {item.kind} content",
            explanation="Only a system prompt of plain text can be saved.",
            fix=f"Move the {item.kind} to the user's turn.",
            evidence=[item.evidence, saves],
        )
    elif any(len(commonprefix(pair)) >= 0.9 * max(map(len, pair)) for pair in pairs):  # noqa: RUF071
        yield warning(
            certainty=LIKELY,
            title="The requests' system prompts differ only slightly, so the saved KV cache is not reused",
            explanation="The cache is found by the exact text, and each variant that is saved holds GPU memory of its "
            "own.",
            fix="Make the system prompts identical, and put what varies in the user's turn.",
            evidence=[saves],
        )
    elif is_vision and not is_judged and subject.has(SAVING_FP8_PROMPT_CORRUPTS):
        yield warning(
            certainty=POSSIBLE,
            title=f"{flag} may crash this Qwen3-VL engine with an illegal memory access",
            explanation=f"Such a crash has been reported. {subject.runtime} overruns GPU memory when it saves an FP8 "
            "KV cache, and the engine's config does not record the type.",
            fix=f"Remove {flag}, or run with --debug and check that the KVCache(dtype=…) line does not say kFP8.",
            evidence=[saves, subject.facts.version_fact],
        )
