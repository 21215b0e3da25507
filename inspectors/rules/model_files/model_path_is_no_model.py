"""What is given as the model is not a model's folder or id.

It is the top of a Hub cache entry and not the snapshot inside it, one file of the model, a web address, or a repository
of GGUF files, which has no config.json.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.model_files import LOADS_BY_HUB_ID, has_loaded, named_model
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Subject, error, rule
from inspectors.diagnosis.symptoms.model_files import (
    FILE_MISSING,
    MODEL_NOT_FOUND,
    MODEL_TYPE_MISSING,
    NO_SUCH_PATH,
    TEXT_FILE_DAMAGED,
)
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten


@rule(
    runtimes=LOADS_BY_HUB_ID,
    confirmed_by=[FILE_MISSING, MODEL_NOT_FOUND, MODEL_TYPE_MISSING, NO_SUCH_PATH, TEXT_FILE_DAMAGED],
    examples=[
        Example(
            "vllm serve /hf/hub/models--org--model --port 8000",
            expect="The model /hf/hub/models--org--model is a Hub cache folder",
        ),
        Example(
            "vllm serve /models/llama/model.safetensors --port 8000",
            expect="The model /models/llama/model.safetensors is one file",
        ),
        Example(
            "python -m sglang.launch_server --model-path https://huggingface.co/org/model",
            expect="The model https://huggingface.co/org/model is a web address",
        ),
        Example(
            "vllm serve org/model-GGUF --port 8000\nValueError: No supported config format found in org/model-GGUF",
            expect="The model org/model-GGUF is a repository of GGUF files",
        ),
        Example("vllm serve /hf/hub/models--org--model/snapshots/0a1b2c --port 8000", expect=None),
        Example("vllm serve org/model-GGUF:Q4_K_M --port 8000", expect=None),
        Example("vllm serve ./model.gguf --port 8000", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    model = named_model(subject)
    if not model or has_loaded(subject):
        return
    path = str(model.value).rstrip("/")
    if found := re.search(r"(?:^|/)models--([^/]+?)--([^/]+)(?:/snapshots)?$", path):
        what, better = "a Hub cache folder, and not the snapshot inside it", f"{found[1]}/{found[2]}"
        fix = f"Point it at the folder snapshots/<commit> there. Or give the id {better}, with HF_HOME at that cache."
    elif found := re.fullmatch(r"(.+)/(?:config\.json|[\w.-]+\.safetensors|pytorch_model\.bin)", path):
        what, better, fix = "one file, and not the model's folder", found[1], f"Give the folder {found[1]}."
    elif found := re.fullmatch(r"(?:https://)?(?:huggingface|hf)\.co/([\w.-]+/[\w.-]+)", path):
        what, better, fix = "a web address, and not a repository id", found[1], f"Give the id {found[1]}."
    elif re.fullmatch(r"\w[\w.-]*/[\w.-]+-GGUF", path) and not subject.facts.stated(Key.LAYERS):
        what, better = "a repository of GGUF files, which has no config.json", None
        fix = (
            "Download one .gguf file and give its path, with the original model's tokenizer. Or use AWQ or FP8 weights."
        )
    else:
        return
    patch = edits.Edit(model.evidence, re.escape(str(model.value)), lambda _: better, lines=3) if better else None
    yield error(
        certainty=LIKELY,
        title=f"The model {shorten(path, 140)} is {what}",
        explanation="The loader wants a repository id, or the folder that directly holds config.json and the weights.",
        fix=shorten(fix, 400),
        evidence=[model],
        patch=patch,
        folds=[*subject.confirmed, *earlier_errors(subject, subject.confirmed)],
    )
