"""A bitsandbytes checkpoint is loaded without that format's loader.

Old releases of vLLM do not pick that loader from the config.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.model_files import bitsandbytes_config
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.settings import Origin
from inspectors.facts.versions import Span

_PACKED_TENSOR = r"[\w.]{0,200}(?:absmax|quant_state|quant_map|\.SCB)[\w.]*"
BITSANDBYTES_NEEDS_LOADER = Message(
    Wording("'bitsandbytes' load format, but got", then=r" \w", runtime="vllm"),
    Wording("'bitsandbytes' quantization, but got", then=r" \w", runtime="vllm"),
    Wording("KeyError: ", then=rf"""\\?['"]{_PACKED_TENSOR}\\?['"]""", generic=True),
    Wording("There is no module or parameter named ", then=f"'{_PACKED_TENSOR}'", generic=True),
)
BITSANDBYTES_NEEDS_FLAGS = {"vllm": Span(before="0.8.1")}

_PACKED = model_config(quantization_config={"quant_method": "bitsandbytes", "load_in_4bit": True})


@rule(
    confirmed_by=[BITSANDBYTES_NEEDS_LOADER],
    examples=[
        Example(
            _PACKED + "pip install vllm==0.6.6\nvllm serve ./model --port 8000",
            expect="The checkpoint is quantised with bitsandbytes",
        ),
        Example(
            "KeyError: 'layers.0.mlp.down_proj.weight.absmax'", expect="The checkpoint is quantised with bitsandbytes"
        ),
        Example(_PACKED + "pip install vllm==0.11.0\nvllm serve ./model --port 8000", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/11010"],
)
def check(subject: Subject) -> Iterator[Problem]:
    config, launch = bitsandbytes_config(subject), subject.settings.of(Origin.LAUNCH)
    absent = [name for name in ("quantization", "load_format") if not subject.settings.get(name, Origin.LAUNCH)]
    if subject.confirmed or (config and absent and subject.has(BITSANDBYTES_NEEDS_FLAGS)):
        yield error(
            certainty=LIKELY,
            title="The checkpoint is quantised with bitsandbytes, and is not loaded with that format's loader",
            explanation=f"Its tensors are packed in a form of their own, which {subject.runtime} does not detect here.",
            fix="Add --quantization bitsandbytes --load-format bitsandbytes. If you merged a QLoRA model, merge it in "
            "16 bits instead.",
            evidence=[config, subject.facts.version_fact],
            patch=[edits.add(launch, f"--{name.replace('_', '-')}", "bitsandbytes") for name in absent],
            folds=earlier_errors(subject, subject.confirmed),
        )
