"""FastDeploy is given PyTorch weights that it cannot read.

ERNIE models come as `-PT` (PyTorch) and `-Paddle`. Before 2.2 only Paddle's load, and 2.2 needs its newer loader for
the others.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import has_loaded, named_model
from inspectors.diagnosis.context.tracebacks import raised_at
from inspectors.diagnosis.rule import LIKELY, POSSIBLE, Example, Message, Problem, Scope, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.versions import Span

LOADING_PADDLE_TOKENIZER = Message("tokenizer, tokenizer_config_file_dir = super()", fails=False)
LACKS_TORCH_WEIGHTS = {"fastdeploy": Span(before="2.2")}
TORCH_WEIGHTS_NEED_A_FLAG = {"fastdeploy": Span("2.2", "2.3")}

_START = "python -m fastdeploy.entrypoints.openai.api_server --model baidu/ERNIE-4.5-0.3B-"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("pip install fastdeploy-gpu==2.0.0\n" + _START + "PT", expect="Or upgrade to 2.3 or later"),
        Example("pip install fastdeploy-gpu==2.2.0\n" + _START + "PT", expect="Or add --load_choices default_v1"),
        Example(
            "    tokenizer, tokenizer_config_file_dir = super().from_pretrained(\nTypeError: cannot unpack "
            "non-iterable bool object",
            expect="The model may be the PyTorch (-PT) edition",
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
    lines = raised_at(subject, LOADING_PADDLE_TOKENIZER, "non-iterable bool")
    chosen = subject.settings.get("load_choices", Origin.LAUNCH)
    needs_flag = subject.has(TORCH_WEIGHTS_NEED_A_FLAG) and not chosen and Key.SETTINGS_FILE in facts
    if lines or (is_torch and (needs_flag or subject.has(LACKS_TORCH_WEIGHTS))):
        other = "Or add --load_choices default_v1." if needs_flag else "Or upgrade to 2.3 or later, which reads both."
        yield error(
            certainty=LIKELY if is_torch else POSSIBLE,
            title=f"The model {'is' if is_torch else 'may be'} the PyTorch (-PT) edition, and {subject.runtime} wants "
            "Paddle's",
            explanation="The two editions differ in their tokenizer files and in the layout of their weights.",
            fix=f"Download the model whose name ends in -Paddle, with all its files. {other}",
            evidence=[*lines, model, facts.version_fact],
            patch=subject.add("--load_choices", "default_v1") if needs_flag else None,
        )
