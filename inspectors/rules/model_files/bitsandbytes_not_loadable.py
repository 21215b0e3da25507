"""A bitsandbytes checkpoint is loaded without its loader, or split with tensor parallelism.

Old releases of vLLM do not pick that loader from the config. Weights that are already packed cannot be cut between
GPUs.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.model_files import BITSANDBYTES_TENSORS, fatal, has_loaded, wrapped
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.diagnosis.symptoms.model_files import WEIGHT_NAME_UNKNOWN
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.versions import Span

BITSANDBYTES_NEEDS_LOADER = Message(
    Wording("'bitsandbytes' load format, but got", pattern=r"but got \w"),
    Wording("'bitsandbytes' quantization, but got", pattern=r"but got \w"),
    runtime="vllm",
)
BITSANDBYTES_NOT_SPLIT = Message(
    "Prequant BitsAndBytes models with ", "BitAndBytes quantization with TP or PP is not supported", runtime="vllm"
)
BITSANDBYTES_NEEDS_FLAGS = {"vllm": Span(before="0.8.1")}
BITSANDBYTES_IS_NOT_SPLIT = {"vllm": Span(before="0.28")}

_PACKED = model_config(quantization_config={"quant_method": "bitsandbytes", "load_in_4bit": True})


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _PACKED + "pip install vllm==0.6.6\nvllm serve ./model --port 8000",
            expect="The checkpoint is quantised with bitsandbytes",
        ),
        Example(
            _PACKED + "pip install vllm==0.11.0\nvllm serve ./model -tp 2",
            expect="Set -tp to 1 and use --pipeline-parallel-size 2 for pipeline",
        ),
        Example(
            "KeyError: 'layers.0.mlp.down_proj.weight.absmax'", expect="The checkpoint is quantised with bitsandbytes"
        ),
        Example(
            "ValueError: Prequant BitsAndBytes models with tensor parallelism is not supported. Please try with "
            "pipeline",
            expect="Set --tensor-parallel-size to 1 and use --pipeline-parallel-size for",
        ),
        Example(_PACKED + "pip install vllm==0.11.0\nvllm serve ./model -pp 2", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/11010"],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    facts, settings = subject.facts, subject.settings
    method = settings.get("quantization_config.quant_method", Origin.MODEL)
    is_packed = method and method.text == "bitsandbytes" and Key.SETTINGS_FILE in facts and not has_loaded(subject)
    named = [
        each for each in fatal(subject, WEIGHT_NAME_UNKNOWN) if re.search(BITSANDBYTES_TENSORS, each.details["weight"])
    ]
    seen, launch = named + fatal(subject, BITSANDBYTES_NEEDS_LOADER), settings.of(Origin.LAUNCH)
    absent = [name for name in ("quantization", "load_format") if not settings.get(name, Origin.LAUNCH)]
    if seen or (is_packed and absent and subject.has(BITSANDBYTES_NEEDS_FLAGS)):
        yield error(
            certainty=CERTAIN if seen else LIKELY,
            title="The checkpoint is quantised with bitsandbytes, and is not loaded with that format's loader",
            explanation=f"Its tensors are packed in a form of their own, which {subject.runtime} does not detect here.",
            fix="Add --quantization bitsandbytes --load-format bitsandbytes. If you merged a QLoRA model, merge it in "
            "16 bits instead.",
            evidence=[*seen, method, facts.version_fact],
            patch=[edits.add(launch, f"--{name.replace('_', '-')}", "bitsandbytes") for name in absent],
            folds=wrapped(subject, seen),
        )
    seen, tp = fatal(subject, BITSANDBYTES_NOT_SPLIT), facts.count(Key.TP) or 1
    if seen or (is_packed and tp > 1 and subject.has(BITSANDBYTES_IS_NOT_SPLIT)):
        yield error(
            certainty=CERTAIN if seen else LIKELY,
            title="A pre-quantised bitsandbytes checkpoint does not support tensor parallelism",
            explanation="Its packed weights cannot be cut between GPUs.",
            fix=f"Set {subject.spell(Key.TP)} to 1 and use {subject.spell(Key.PP)}{f' {tp}' * (tp > 1)} for pipeline "
            "parallelism, or serve an AWQ, GPTQ or FP8 checkpoint.",
            evidence=[*seen, method, facts.stated(Key.TP)],
        )
