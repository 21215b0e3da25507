"""The model's tokenizer is missing, or is of a class that the installed Transformers lacks.

Fine-tuning and quantisation tools often leave the tokenizer's files out. Some models define the class themselves.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import model_name
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import Example, Problem, Subject, error, rule
from inspectors.diagnosis.symptoms.model_files import TOKENIZER_CLASS_UNKNOWN, TOKENIZER_MISSING


@rule(
    confirmed_by=[TOKENIZER_CLASS_UNKNOWN, TOKENIZER_MISSING],
    examples=[
        Example(
            "ValueError: Tokenizer class BaichuanTokenizer does not exist or is not currently imported.",
            expect="The installed transformers has no tokenizer class BaichuanTokenizer",
        ),
        Example(
            "OSError: Can't load tokenizer for '/models/tuned'. If you were trying to load it from the Hub",
            expect="The tokenizer's files are missing from /models/tuned",
        ),
        Example(
            "ValueError: Tokenizer class LLaMATokenizer does not exist or is not currently imported.",
            expect="Write LlamaTokenizer",
        ),
        Example("vllm serve org/model --tokenizer org/base", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not subject.confirmed:
        return
    name = subject.field("name")
    if not name:
        title = (
            f"The tokenizer's files are missing from {model_name(subject, subject.confirmed)}, or cannot be converted"
        )
        fix = (
            "Copy tokenizer.json, tokenizer.model and tokenizer_config.json from the base model, or point the "
            "tokenizer setting at it. With no tokenizer.json, sentencepiece or tiktoken must be installed."
        )
    elif name == "LLaMATokenizer":
        title, fix = f"The tokenizer class {name} has an old spelling", "Write LlamaTokenizer in tokenizer_config.json."
    else:
        title = f"The installed transformers has no tokenizer class {name}"
        fix = (
            "If the class is the model's own code, set trust_remote_code where the tokenizer is loaded. If it is "
            "newer than the installed transformers, upgrade that."
        )
    yield error(
        title=title,
        explanation="The server cannot start without the model's tokenizer.",
        fix=fix,
        evidence=[],
        folds=earlier_errors(subject, subject.confirmed),
    )
