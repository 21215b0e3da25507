"""Saving a system prompt's KV cache crashes, or is going to.

Edge-LLM 0.5.0 to 0.6.1 copy the saved cache as 2-byte values whatever its type, so with an FP8 cache they run past
the end of the buffer. 0.7.0 to 0.10 refuse an FP8 cache instead.

Before 0.8.0 the engine's config does not record the cache type. Without it, the rule reports only a crash that it
sees, and calls FP8 the likely reason. Up to 0.6.1 the copy also takes only heads of size 64 or 128.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.kv_features import SAVING_FP8_PROMPT_CORRUPTS
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.requests import edge_engine
from inspectors.diagnosis.rule import CERTAIN, LIKELY, POSSIBLE, Example, Message, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.general import CUDA_ILLEGAL_ACCESS
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

SYSTEM_PROMPT_CACHE_REFUSED = Message("FP8 system-prompt cache is not implemented", runtime="edge-llm")
SAVED_HEAD_SIZE_REFUSED = Message("Only headDim = 64 or 128 are supported", runtime="edge-llm")
SAVING_FP8_PROMPT_REFUSED = {"edge-llm": Span("0.7", "0.11")}
SAVES_ONLY_SMALL_HEADS = {"edge-llm": Span(before="0.7")}

_REQUEST = '{"requests": [{"messages": [{"role": "system"}], "save_system_prompt_kv_cache": true}]}\n'
_CRASH = "what(): CUDA runtime error in cudaStreamSynchronize(stream): an illegal memory access was encountered\n"
_FP8_ENGINE = '{"edgellm_version": "0.9.0", "kv_cache_dtype": "fp8"}\n'


@rule(
    Scope.ENGINE,
    examples=[
        Example(_REQUEST + _CRASH, expect="The run crashed with an illegal memory access"),
        Example(_REQUEST + _FP8_ENGINE, expect="save_system_prompt_kv_cache does not work with this engine's FP8 KV"),
        Example(_REQUEST + edge_engine(head_dim=256), expect="this model's head size of 256"),
        Example(
            "what(): saveKVCacheIntoTensor(): Only headDim = 64 or 128 are supported by the kernel, current headDim = "
            "256",
            expect="this model's head size",
        ),
        Example(_REQUEST, expect=None),
        Example(_FP8_ENGINE, expect=None),
        Example(_REQUEST + edge_engine("0.7.0", head_dim=256), expect=None),
        Example(_REQUEST.replace("true", "false") + _CRASH, expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-Edge-LLM/issues/74"],
)
def check(subject: Subject) -> Iterator[Problem]:
    saves, cache = subject.facts.get(Key.SAVE_SYSTEM_PROMPT), subject.facts.stated(Key.KV_DTYPE)
    refused = subject.symptoms(SYSTEM_PROMPT_CACHE_REFUSED)
    crashes = subject.symptoms(CUDA_ILLEGAL_ACCESS) if saves else []
    corrupts, refuses = subject.has(SAVING_FP8_PROMPT_CORRUPTS), subject.has(SAVING_FP8_PROMPT_REFUSED)
    is_fp8 = cache is not None and cache.value == "fp8"
    flag = subject.spell(Key.SAVE_SYSTEM_PROMPT)
    fix = f"Remove {flag} from the requests; the only cost is that the system prompt is computed each time."
    unsupported, head = subject.symptoms(SAVED_HEAD_SIZE_REFUSED), subject.facts.stated(Key.HEAD_SIZE)
    odd_head = head if head and head.value not in (64, 128) else None

    if unsupported or (saves and odd_head and subject.has(SAVES_ONLY_SMALL_HEADS)):
        certainty, title = CERTAIN, f"{flag} does not work with this model's head size{f' of {head}' if head else ''}"
        explanation = "Up to 0.6.1 the kernel that saves the cache takes only a head_dim of 64 or 128."
        fix += " Release 0.7.0 adds 256 and 512."
    elif refused or (saves and is_fp8 and (corrupts is not False or refuses is not False)):
        certainty = CERTAIN if refused or corrupts or refuses else LIKELY
        title = f"{flag} does not work with this engine's FP8 KV cache"
        if refused or refuses:
            explanation = f"{subject.runtime} can save only an FP16 cache, and refuses the request."
        elif corrupts:
            explanation = f"{subject.runtime} copies the cache as 2-byte values, so it overruns GPU memory."
        else:
            explanation = "Releases 0.5.0 to 0.6.1 overrun GPU memory when they save it, and 0.7.0 to 0.10 refuse."
        fix += " To keep it, export and build the engine again with an FP16 KV cache."
    elif crashes and corrupts is not False:
        certainty = POSSIBLE if cache else LIKELY
        title = f"The run crashed with an illegal memory access, {'possibly' if cache else 'likely'} from {flag}"
        explanation = "This matches a reported crash in the step that saves the system prompt's KV cache. "
        if cache:
            explanation += (
                f"The one known fault there needs an FP8 cache and this one is {cache}, so the cause is unknown."
            )
        else:
            explanation += (
                "Releases 0.5.0 to 0.6.1 overrun GPU memory there if the KV cache is FP8. The inputs do not give "
                "this engine's KV type, so that is unconfirmed."
            )
            fix += (
                " To keep it, run with --debug and check the KVCache(dtype=…) line; if it is kFP8, rebuild with an "
                "FP16 KV cache."
            )
    else:
        return
    edit = Edit(saves.evidence, r'(?<=kv_cache")(\s*:\s*)true', r"\1false") if saves else None
    yield error(
        certainty=certainty,
        title=title,
        explanation=explanation,
        fix=fix,
        evidence=[*unsupported, *refused, *crashes, saves, cache, odd_head],
        patch=edit,
        folds=crashes,
    )
