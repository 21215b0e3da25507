"""FastDeploy is given PyTorch weights that it cannot read, or cannot tell which kind it has.

ERNIE models come as `-PT` (PyTorch) and `-Paddle`. Before 2.2 only Paddle's load, and 2.2 needs its newer loader for
the others. The kind is told from whether config.json has `torch_dtype` or `dtype`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import fatal, has_loaded, named_model, raised_at
from inspectors.diagnosis.rule import (
    LIKELY,
    POSSIBLE,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    error,
    rule,
)
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.versions import Span

LOADING_PADDLE_TOKENIZER = Message("tokenizer, tokenizer_config_file_dir = super()", fails=False)
FRAMEWORK_UNCLEAR = Message(
    "Error: Only one of 'torch_dtype' or 'dtype' should be present",
    "Error: Unknown model format. Please ensure your config.json",
    runtime="fastdeploy",
)
LACKS_TORCH_WEIGHTS = {"fastdeploy": Span(before="2.2")}
TORCH_WEIGHTS_NEED_A_FLAG = {"fastdeploy": Span("2.2", "2.3")}

_START = "python -m fastdeploy.entrypoints.openai.api_server --model baidu/ERNIE-4.5-0.3B-"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "pip install fastdeploy-gpu==2.0.0\n" + _START + "PT", expect="edition, and FastDeploy 2.0.0 wants Paddle's"
        ),
        Example(
            "pip install fastdeploy-gpu==2.2.0\n" + _START + "PT", expect="edition, and FastDeploy 2.2.0 wants Paddle's"
        ),
        Example(
            "    tokenizer, tokenizer_config_file_dir = super().from_pretrained(\nTypeError: cannot unpack "
            "non-iterable bool object",
            expect="The model may be the PyTorch (-PT) edition",
        ),
        Example(
            "ValueError: Only one of 'torch_dtype' or 'dtype' should be present in config.json.",
            expect="config.json must have exactly one of torch_dtype and dtype",
        ),
        Example("pip install fastdeploy-gpu==2.0.0\n" + _START + "Paddle", expect=None),
        Example("pip install fastdeploy-gpu==2.3.0\n" + _START + "PT", expect=None),
    ],
    sources=["https://github.com/PaddlePaddle/FastDeploy/issues/2704"],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    model, facts = named_model(subject), subject.facts
    is_torch = model and str(model.value).rstrip("/").endswith("-PT") and not has_loaded(subject)
    seen = raised_at(subject, LOADING_PADDLE_TOKENIZER, "non-iterable bool")
    chosen = subject.settings.get("load_choices", Origin.LAUNCH)
    needs_flag = subject.has(TORCH_WEIGHTS_NEED_A_FLAG) and not chosen and Key.SETTINGS_FILE in facts
    if seen or (is_torch and (needs_flag or subject.has(LACKS_TORCH_WEIGHTS))):
        other = "Or add --load_choices default_v1." if needs_flag else "Or upgrade to 2.3 or later, which reads both."
        yield error(
            certainty=LIKELY if is_torch else POSSIBLE,
            title=f"The model {'is' if is_torch else 'may be'} the PyTorch (-PT) edition, and {subject.runtime} wants "
            "Paddle's",
            explanation="The two editions differ in their tokenizer files and in the layout of their weights.",
            fix=f"Download the model whose name ends in -Paddle, with all its files. {other}",
            evidence=[*seen, model, facts.version_fact],
            patch=subject.add("--load_choices", "default_v1") if needs_flag else None,
        )
    if seen := fatal(subject, FRAMEWORK_UNCLEAR):
        yield error(
            title="config.json must have exactly one of torch_dtype and dtype",
            explanation="FastDeploy tells PyTorch weights from Paddle's by that key.",
            fix="In config.json, keep torch_dtype for a Hugging Face model, or dtype for a Paddle one.",
            evidence=seen,
        )
