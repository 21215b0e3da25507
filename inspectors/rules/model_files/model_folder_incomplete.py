"""The model's folder or repository lacks its config.json, its weights or another file.

The path is one level off, the download stopped early, the volume is empty, or the folder holds a LoRA adapter or
another format.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.failures import not_survived
from inspectors.diagnosis.context.model_files import model_name, named_model
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.model_files import (
    FILE_MISSING,
    MODEL_NOT_FOUND,
    MODEL_TYPE_MISSING,
    TOKENIZER_MISSING,
)
from inspectors.facts.symptom import detail

WEIGHTS_MISSING = Message(
    Wording("No weight files found in ", then=r"(?P<path>[^\s{]*\w)", runtime="tensorrt-llm"),
    Wording("Cannot find any model weights with ", then="`(?P<path>[^`{]{1,300})", generic=True),
    Wording("Cannot find any safetensors model weights with ", then="`(?P<path>[^`{]{1,300})", generic=True),
    Wording("Error no file named ", then=r".{0,200} found in directory (?P<path>[^\s{]*\w)", generic=True),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "OSError: /models/llama does not appear to have a file named config.json. Checkout the Hub",
            expect="config.json is missing from /models/llama",
        ),
        Example(
            "OSError: /models/vl does not appear to have a file named preprocessor_config.json.",
            expect="Copy preprocessor_config.json from the base model",
        ),
        Example(
            "RuntimeError: Cannot find any model weights with `/models/llama`",
            expect="No weights (.safetensors or .bin files) are found in /models/llama",
        ),
        Example(
            'FileNotFoundError: No such file or directory: "/models/llama/model-00003-of-00004.safetensors"',
            expect="model-00003-of-00004.safetensors is missing from /models/llama",
        ),
        Example(
            "ValueError: Invalid repository ID or local directory specified: '/models'.",
            expect="The path or repository /models does not exist, or holds no config.json",
        ),
        Example(
            "ValueError: Unrecognized model in /models. Should have a `model_type` key in its config.json",
            expect="The config.json of /models is missing",
        ),
        Example(
            "RuntimeError: No weight files found in /models/llama.",
            expect="No weights (.safetensors or .bin files) are found in /models/llama",
        ),
        Example("FileNotFoundError: No such file or directory: '/tmp/prompts.json'", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    exact = not_survived(subject, FILE_MISSING, WEIGHTS_MISSING)
    summaries = not_survived(subject, MODEL_NOT_FOUND, MODEL_TYPE_MISSING)
    if not (lines := exact or summaries):
        return
    consequences = [*summaries, *subject.symptoms(TOKENIZER_MISSING)] if exact else []
    message, file = lines[0].message, detail(lines, "file") or "config.json"
    place = model_name(subject, [*lines, *consequences])
    if message is WEIGHTS_MISSING:
        title = f"No weights (.safetensors or .bin files) are found in {place}"
    elif message is MODEL_TYPE_MISSING:
        title = f"The config.json of {place} is missing, or names no model_type or architectures"
    elif message is MODEL_NOT_FOUND:
        title = f"The path or repository {place} does not exist, or holds no config.json"
    else:
        title = f"{file} is missing from {place}"
    if file == "config.json" and message is not WEIGHTS_MISSING:
        fix = (
            "Give the folder that directly holds config.json, by its path inside the container; in a Hub cache that is "
            "snapshots/<commit>. A LoRA adapter needs its base model, and a GGUF model is given as its file."
        )
    elif re.search(r"process|\.py$|token", file):
        fix = f"Copy {file} from the base model: saving a fine-tuned or quantised model often leaves it out."
    else:
        fix = "Download the model again, all of its files, and check that the volume holds them."
    yield error(
        title=title,
        explanation="The model's directory is incomplete, or is not the one that was meant.",
        fix=fix,
        evidence=[*lines, named_model(subject)],
        folds=[*consequences, *earlier_errors(subject, lines)],
    )
