"""A file of the model is a Git LFS pointer, is cut off, or is otherwise not what its name says.

`git clone` without Git LFS leaves small text files in place of the weights and the tokenizer. An interrupted download
or a full disk leaves a short file. Safetensors files that lie beside a config.json are checked before launch.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import has_loaded
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.model_files import TEXT_FILE_DAMAGED
from inspectors.facts.keys import Key

WEIGHTS_ARE_A_POINTER = Message(
    Wording("Error while deserializing header", then=": ?(?i:header ?too ?large)", generic=True),
    Wording("invalid load key, 'v'", generic=True),
    Wording("Unsupported operand 118", generic=True),
    Wording(
        "cloned a repository without having git-lfs",
        pattern="Error: .{0,20}cloned a repository without having git-lfs",
        generic=True,
    ),
)
WEIGHTS_DAMAGED = Message(
    Wording("Error while deserializing header", then=r": ?[\w ,]", generic=True),
    Wording("PytorchStreamReader failed reading zip archive", generic=True),
    Wording("Consistency check failed: file should be of size", generic=True),
)


@rule(
    confirmed_by=[WEIGHTS_ARE_A_POINTER, WEIGHTS_DAMAGED, TEXT_FILE_DAMAGED],
    examples=[
        Example(
            "safetensors_rust.SafetensorError: Error while deserializing header: HeaderTooLarge",
            expect="A weights file is a Git LFS pointer or is corrupt",
        ),
        Example(
            "SafetensorError: Error while deserializing header: incomplete metadata, file not fully covered",
            expect="A weights file is truncated or corrupt",
        ),
        Example(
            "_pickle.UnpicklingError: invalid load key, 'v'.",
            expect="A weights file is a Git LFS pointer or is corrupt",
        ),
        Example(
            "OSError: It looks like the config file at '/models/llama/config.json' is not a valid JSON file.",
            expect="/models/llama/config.json is corrupt, empty or a Git LFS pointer",
        ),
        Example(
            "Exception: expected value at line 1 column 1",
            expect="A tokenizer file is corrupt, empty or a Git LFS pointer",
        ),
        Example(model_config() + "vllm serve ./model --port 8000", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    faults = [] if has_loaded(subject) else subject.facts.all(Key.WEIGHT_FAULT)
    if faults:
        title = f"A weights file is damaged: {faults[0]}"
    elif subject.symptoms(WEIGHTS_ARE_A_POINTER):
        title = "A weights file is a Git LFS pointer or is corrupt: it does not hold the weights"
    elif subject.symptoms(WEIGHTS_DAMAGED):
        title = "A weights file is truncated or corrupt, as after an incomplete download"
    elif subject.confirmed:
        title = f"{subject.field('path') or 'A tokenizer file'} is corrupt, empty or a Git LFS pointer"
    else:
        return
    yield error(
        certainty=LIKELY,
        title=title,
        explanation="The loader cannot parse it. A clone made without Git LFS has pointers of about 130 bytes, and an "
        "interrupted download or a full disk leaves a short file.",
        fix="Compare the files' sizes with the repository's, and download the bad ones again (`hf download "
        "--force-download`). In a clone, install Git LFS and run `git lfs pull`.",
        evidence=faults[:3],
        folds=earlier_errors(subject, subject.confirmed),
    )
