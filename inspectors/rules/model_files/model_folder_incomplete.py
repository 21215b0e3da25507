"""The model's folder or repository lacks its config.json, its weights or another file.

The path is one level off, the download stopped early, the volume is empty, or the folder holds a LoRA adapter or
another format.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal, model_name, named_model, wrapped
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.model_files import FILE_MISSING, MODEL_NOT_FOUND, MODEL_TYPE_MISSING, WEIGHTS_MISSING


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "OSError: /models/llama does not appear to have a file named config.json. Checkout the Hub",
            expect="config.json is missing from /models/llama",
        ),
        Example(
            "OSError: /models/vl does not appear to have a file named preprocessor_config.json.",
            expect="preprocessor_config.json is missing from /models/vl",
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
    exact = fatal(subject, FILE_MISSING, WEIGHTS_MISSING)
    seen = exact or fatal(subject, MODEL_NOT_FOUND, MODEL_TYPE_MISSING)
    if not seen:
        return
    folds, sign = wrapped(subject, seen), seen[0].sign
    place, file = model_name(subject, seen + folds), detail(seen, "file") or "config.json"
    fix = "Download the model again, all of its files, and check that the volume holds them."
    if sign is WEIGHTS_MISSING:
        title = f"No weights (.safetensors or .bin files) are found in {place}"
    elif sign is MODEL_TYPE_MISSING:
        title = f"The config.json of {place} is missing, or names no model_type or architectures"
    elif sign is MODEL_NOT_FOUND:
        title = f"The path or repository {place} does not exist, or holds no config.json"
    else:
        title = f"{file} is missing from {place}"
    if file == "config.json" and sign is not WEIGHTS_MISSING:
        fix = (
            "Give the folder that directly holds config.json, by its path inside the container; in a Hub cache that is "
            "snapshots/<commit>. A LoRA adapter needs its base model, and a GGUF model is given as its file."
        )
    elif re.search(r"process|\.py$|token", file):
        fix = f"Copy {file} from the base model: saving a fine-tuned or quantised model often leaves it out."
    yield error(
        title=title,
        explanation="The model's directory is incomplete, or is not the one that was meant.",
        fix=fix,
        evidence=[*seen, named_model(subject)],
        folds=folds,
    )
