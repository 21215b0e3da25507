"""A file of the model is a Git LFS pointer, is cut off, or is otherwise not what its name says.

`git clone` without Git LFS leaves small text files in place of the weights and the tokenizer. An interrupted download
or a full disk leaves a short file. Safetensors files that lie beside a config.json are checked before launch.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal, has_loaded, wrapped
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.topics.model_files import FileSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "safetensors_rust.SafetensorError: Error while deserializing header: HeaderTooLarge",
        "SafetensorError: Error while deserializing header: incomplete metadata, file not fully covered",
        "_pickle.UnpicklingError: invalid load key, 'v'.",
        "OSError: It looks like the config file at '/models/llama/config.json' is not a valid JSON file.",
        "Exception: expected value at line 1 column 1",
    ],
    silent=[model_config() + "vllm serve ./model --port 8000"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = subject.with_only_engine()
    weights, texts = fatal(subject, FileSign.WEIGHTS_DAMAGED), fatal(subject, FileSign.TEXT_FILE_DAMAGED)
    faults = [] if has_loaded(subject) else subject.facts.all(Key.WEIGHT_FAULT)
    if not (seen := weights + texts) and not faults:
        return
    told = f"{detail(seen, 'why_not')} {faults[0] if faults else ''}"
    if faults:
        title = f"A weights file is damaged: {faults[0]}"
    elif not weights:
        name = detail(texts, "path")
        title = f"{shorten(name, 140) if name else 'A tokenizer file'} is corrupt, empty or a Git LFS pointer"
    elif detail(seen, "pointer") is not None or re.search(r"(?i)header ?too ?large", told):
        title = "A weights file is a Git LFS pointer or is corrupt: it does not hold the weights"
    else:
        title = "A weights file is truncated or corrupt, as after an incomplete download"
    yield Alarm(
        ERROR,
        CERTAIN if seen else LIKELY,
        title,
        "The loader cannot parse it. A clone made without Git LFS has pointers of about 130 bytes, and an interrupted "
        "download or a full disk leaves a short file.",
        "Compare the files' sizes with the repository's, and download the bad ones again (`hf download "
        "--force-download`). In a clone, install Git LFS and run `git lfs pull`.",
        [*seen, *faults[:3]],
        folds=wrapped(subject, seen),
    )
