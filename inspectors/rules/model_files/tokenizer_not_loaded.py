"""The model's tokenizer is missing, or is of a class that the installed Transformers lacks.

Fine-tuning and quantisation tools often leave the tokenizer's files out. Some models define the class themselves.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal, model_name, wrapped
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.topics.model_files import FileSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "ValueError: Tokenizer class BaichuanTokenizer does not exist or is not currently imported.",
        "OSError: Can't load tokenizer for '/models/tuned'. If you were trying to load it from the Hub",
    ],
    silent=["vllm serve org/model --tokenizer org/base"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = subject.with_only_engine()
    unknown = fatal(subject, FileSign.TOKENIZER_CLASS_UNKNOWN)
    if not (seen := unknown or fatal(subject, FileSign.TOKENIZER_MISSING)):
        return
    name = detail(seen, "name")
    if not unknown:
        title = f"The tokenizer's files are missing from {model_name(subject, seen)}, or cannot be converted"
        fix = (
            "Copy tokenizer.json, tokenizer.model and tokenizer_config.json from the base model, or point the "
            "tokenizer "
            "setting at it. With no tokenizer.json, sentencepiece or tiktoken must be installed."
        )
    elif name == "LLaMATokenizer":
        title, fix = f"The tokenizer class {name} has an old spelling", "Write LlamaTokenizer in tokenizer_config.json."
    else:
        title = f"The installed transformers has no tokenizer class {name}"
        fix = (
            "If the class is the model's own code, set trust_remote_code where the tokenizer is loaded. If it is "
            "newer than the installed transformers, upgrade that."
        )
    yield Alarm(
        ERROR,
        CERTAIN,
        title,
        "The server cannot start without the model's tokenizer.",
        fix,
        seen,
        folds=wrapped(subject, seen),
    )
