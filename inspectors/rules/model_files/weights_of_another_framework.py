"""FastDeploy is given PyTorch weights that it cannot read, or cannot tell which kind it has.

ERNIE models come as `-PT` (PyTorch) and `-Paddle`. Before 2.2 only Paddle's load, and 2.2 needs its newer loader for
the others. The kind is told from whether config.json has `torch_dtype` or `dtype`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import fatal, has_loaded, named_model, raised_at
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, POSSIBLE, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.model_files import FileNotice, FileSign, FileTrait

_START = "python -m fastdeploy.entrypoints.openai.api_server --model baidu/ERNIE-4.5-0.3B-"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "pip install fastdeploy-gpu==2.0.0\n" + _START + "PT",
        "pip install fastdeploy-gpu==2.2.0\n" + _START + "PT",
        "    tokenizer, tokenizer_config_file_dir = super().from_pretrained(\nTypeError: cannot unpack non-iterable "
        "bool object",
        "ValueError: Only one of 'torch_dtype' or 'dtype' should be present in config.json.",
    ],
    silent=[
        "pip install fastdeploy-gpu==2.0.0\n" + _START + "Paddle",
        "pip install fastdeploy-gpu==2.3.0\n" + _START + "PT",
    ],
    sources=["https://github.com/PaddlePaddle/FastDeploy/issues/2704"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = subject.with_only_engine()
    model, facts = named_model(subject), subject.facts
    is_torch = model and str(model.value).rstrip("/").endswith("-PT") and not has_loaded(subject)
    seen = raised_at(subject, FileNotice.LOADING_PADDLE_TOKENIZER, "non-iterable bool")
    chosen = subject.settings.get("load_choices", Origin.LAUNCH)
    needs_flag = subject.has(FileTrait.TORCH_WEIGHTS_NEED_A_FLAG) and not chosen and Key.SETTINGS_FILE in facts
    if seen or (is_torch and (needs_flag or subject.has(FileTrait.LACKS_TORCH_WEIGHTS))):
        other = "Or add --load_choices default_v1." if needs_flag else "Or upgrade to 2.3 or later, which reads both."
        yield Alarm(
            ERROR,
            LIKELY if is_torch else POSSIBLE,
            f"The model {'is' if is_torch else 'may be'} the PyTorch (-PT) edition, and {subject.runtime} wants "
            "Paddle's",
            "The two editions differ in their tokenizer files and in the layout of their weights.",
            f"Download the model whose name ends in -Paddle, with all its files. {other}",
            [*seen, model, facts.version_fact],
            subject.add("--load_choices", "default_v1") if needs_flag else None,
        )
    if seen := fatal(subject, FileSign.FRAMEWORK_UNCLEAR):
        yield Alarm(
            ERROR,
            CERTAIN,
            "config.json must have exactly one of torch_dtype and dtype",
            "FastDeploy tells PyTorch weights from Paddle's by that key.",
            "In config.json, keep torch_dtype for a Hugging Face model, or dtype for a Paddle one.",
            seen,
        )
