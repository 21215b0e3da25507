"""AWQ or GPTQ is asked for, and the checkpoint is not quantised.

These methods need calibration, so the flag only loads weights that were quantised beforehand. Old checkpoints keep
their settings in a file beside config.json, so without the error this is a warning.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.dtypes import FLAG_MUST_MATCH_CHECKPOINT, quantisation_flag
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import ERROR, LIKELY, WARNING, Example, Message, Problem, Subject, Wording, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key

METHOD_WITHOUT_CONFIG = Message(
    Wording("Cannot find the config file for ", then=r"(?P<method>[\w-]{1,40})"),
)


@rule(
    confirmed_by=[METHOD_WITHOUT_CONFIG],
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
    if not subject.engine:
        return
    facts = subject.facts
    flag, method = quantisation_flag(facts)
    config = facts.get(Key.LAYERS, Standing.DECLARED)
    is_in_name = method[:3] in (facts.text(Key.MODEL_PATH) or "").lower()
    is_plain = config and not is_in_name and not facts.get(Key.QUANTIZATION, Standing.DECLARED, Standing.ASSUMED)
    needs_config = method.startswith(("awq", "gptq")) and subject.runs(*FLAG_MUST_MATCH_CHECKPOINT)
    if not (subject.confirmed or (is_plain and needs_config and not subject.started)):
        return
    method, setting = subject.field("method") or method, flag.name if flag else "--quantization"
    yield Problem(
        severity=ERROR if subject.confirmed else WARNING,
        certainty=LIKELY,
        title=f"{setting} is {method}, and the checkpoint has no quantisation config",
        explanation="The flag does not quantise a model: it loads weights that were quantised beforehand.",
        fix=f"Serve a checkpoint that is already quantised with {method}, or remove {setting}. To quantise while "
        "loading, use fp8 or bitsandbytes.",
        evidence=[flag, config],
        patch=edits.remove(flag),
    )
