"""AWQ or GPTQ is asked for, and the checkpoint is not quantised.

These methods need calibration, so the flag only loads weights that were quantised beforehand. Old checkpoints keep
their settings in a file beside config.json, so without the error this is a warning.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.dtypes import quantisation_flag
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    rule,
)
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionSign, PrecisionTrait

METHOD_WITHOUT_CONFIG = Message(
    Wording("Cannot find the config file for ", then=r"(?P<method>[\w-]{1,40})"),
    sign=PrecisionSign.METHOD_WITHOUT_CONFIG,
)


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            model_config() + "vllm serve ./model --quantization awq --port 80",
            expect="--quantization is awq, and the checkpoint has no quantisation config",
        ),
        Example(
            "vllm serve a/b -q gptq\nValueError: Cannot find the config file for gptq",
            expect="-q is gptq, and the checkpoint has no quantisation config",
        ),
        Example(model_config() + "vllm serve ./model --quantization fp8", expect=None),
        Example(
            model_config(quantization_config={"quant_method": "awq"}) + "vllm serve ./model --quantization awq",
            expect=None,
        ),
        Example("vllm serve a/b --quantization awq", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, seen = subject.facts, subject.symptoms(PrecisionSign.METHOD_WITHOUT_CONFIG)
    flag, method = quantisation_flag(facts)
    config = facts.get(Key.LAYERS, Standing.DECLARED)
    is_plain = config and not facts.get(Key.QUANTIZATION, Standing.DECLARED, Standing.ASSUMED)
    is_plain = is_plain and method[:3] not in (facts.text(Key.MODEL_PATH) or "").lower()
    needs_config = method.startswith(("awq", "gptq")) and subject.has(PrecisionTrait.FLAG_MUST_MATCH_CHECKPOINT)
    if not (seen or (is_plain and needs_config and subject.deployment.outcome != "started")):
        return
    method, setting = seen[0].details["method"] if seen else method, flag.name if flag else "--quantization"
    yield Problem(
        severity=ERROR if seen else WARNING,
        certainty=CERTAIN if seen else LIKELY,
        title=f"{setting} is {method}, and the checkpoint has no quantisation config",
        explanation="The flag does not quantise a model: it loads weights that were quantised beforehand.",
        fix=f"Serve a checkpoint that is already quantised with {method}, or remove {setting}. To quantise while "
        "loading, use fp8 or bitsandbytes.",
        evidence=[*seen, flag, config],
        patch=edits.remove(flag),
    )
