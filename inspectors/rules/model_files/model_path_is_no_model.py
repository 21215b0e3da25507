"""What is given as the model is not a model's folder or id.

It is the top of a Hub cache entry and not the snapshot inside it, one file of the model, a web address, or a repository
of GGUF files, which has no config.json.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.model_files import fatal, has_loaded, named_model, wrapped
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.topics.model_files import FileSign, FileTrait

_REFUSALS = (
    FileSign.FILE_MISSING,
    FileSign.MODEL_NOT_FOUND,
    FileSign.MODEL_TYPE_MISSING,
    FileSign.NO_SUCH_PATH,
    FileSign.TEXT_FILE_DAMAGED,
)


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "vllm serve /hf/hub/models--org--model --port 8000",
        "vllm serve /models/llama/model.safetensors --port 8000",
        "python -m sglang.launch_server --model-path https://huggingface.co/org/model",
        "vllm serve org/model-GGUF --port 8000\nValueError: No supported config format found in org/model-GGUF",
    ],
    silent=[
        "vllm serve /hf/hub/models--org--model/snapshots/0a1b2c --port 8000",
        "vllm serve org/model-GGUF:Q4_K_M --port 8000",
        "vllm serve ./model.gguf --port 8000",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = subject.with_only_engine()
    model = named_model(subject)
    if not model or has_loaded(subject) or not subject.has(FileTrait.LOADS_BY_HUB_ID):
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
    seen = fatal(subject, *_REFUSALS)
    yield Alarm(
        ERROR,
        CERTAIN if seen else LIKELY,
        f"The model {shorten(path, 140)} is {what}",
        "The loader wants a repository id, or the folder that directly holds config.json and the weights.",
        shorten(fix, 400),
        [*seen, model],
        edits.Edit(model.evidence, re.escape(str(model.value)), lambda found: better, lines=3) if better else None,
        [*seen, *wrapped(subject, seen)],
    )
