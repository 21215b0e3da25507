"""The adapter was trained on another base model than the one that is served.

Its matrices have the base model's widths, so they cannot be copied onto a model of another size. Before launch this
is reported only when the adapter's `base_model_name_or_path` is a model whose shape is known, and differs.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup, whole
from inspectors.diagnosis.examples.features import adapter, failed, vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Quoted, Subject, Wording, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten

# A traceback's frame, which shows that the adapter's weights were being copied into their slots.
COPYING = Message(", in set_lora", fails=False)
SHAPE = Message(
    Wording("lora_weights has to few values for ", runtime="tensorrt-llm"),
    Wording("Expected layerId to be in the range [0, numModelLayers)", runtime="tensorrt-llm"),
    Wording("LoRA buffer shape ", then=r".{0,80} does not match weight shape \w"),
)

_ADAPTER = adapter(base_model_name_or_path="Qwen/Qwen2.5-7B-Instruct")
_FRAME = 'vllm serve org/model\n  File "/x/vllm/lora/layers.py", line 1, in set_lora\n'


@rule(
    examples=[
        Example(
            _ADAPTER + vllm("--enable-lora", model="Qwen/Qwen2.5-14B-Instruct"),
            expect="The adapter is for Qwen/Qwen2.5-7B-Instruct, of hidden size 3584",
        ),
        Example(
            _FRAME + "RuntimeError: The size of tensor a (5120) must match the size of tensor b (3584) at dimension 1",
            expect="The LoRA adapter's weights do not have the shapes of the served model",
        ),
        Example(
            failed("lora_weights has to few values for attn_k"),
            expect="The LoRA adapter's weights do not have the shapes of the served model",
        ),
        Example(_ADAPTER + vllm("--enable-lora", model="Qwen/Qwen2.5-7B-Instruct-AWQ"), expect=None),
        Example(_ADAPTER + vllm("--enable-lora"), expect=None),
        Example(_FRAME + "RuntimeError: something else", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = subject.symptoms(SHAPE)
    if subject.symptoms(COPYING):
        seen += [each for each in subject.deployment.symptoms if "must match the size of" in each.evidence.text]
    served = subject.facts.get(Key.HIDDEN_SIZE)
    served_size = whole(served)
    if other := _base_of_another_size(Setup.of(subject), served_size):
        base, size = other
        name = shorten(base.text, 100)
        title = f"The adapter is for {name}, of hidden size {size}, and the served model's is {served_size}"
        evidence = [base, served]
    elif seen:
        title, evidence = "The LoRA adapter's weights do not have the shapes of the served model", []
    else:
        return
    yield error(
        certainty=LIKELY,
        title=title,
        explanation="An adapter fits only the base model that it was trained on, with the same widths and vocabulary.",
        fix="Serve the model that base_model_name_or_path names in adapter_config.json. If that is the one served, or "
        "training added tokens, merge the adapter into it and serve the merged model.",
        evidence=[*seen, *evidence],
        folds=seen,
    )


def _base_of_another_size(setup: Setup, served_size: int | None) -> tuple[Quoted, int] | None:
    """The first adapter's base model whose hidden size is known to differ, and that size."""
    for base in (each.base for each in setup.adapters):
        size = whole(next(setup.sizes_of(base, Key.HIDDEN_SIZE, "hidden_size"), None))
        if base and size and served_size and size != served_size:
            return base, size
    return None
