"""The `tokenizer_dir` of preprocessing or postprocessing names a folder that does not exist.

This can be checked before launch only where the path leads into a repository that is among the inputs.
"""

from collections.abc import Iterator
from pathlib import PurePosixPath

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.examples.features import python_model, served
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Subject, rule, warning
from inspectors.facts.topics.repository import ModelFolder

_REPOSITORY = {
    "repo/tensorrt_llm/config.pbtxt": served(),
    "repo/tensorrt_llm/1/.gitkeep": "",
    "repo/preprocessing/config.pbtxt": python_model("preprocessing", tokenizer_dir="/repo/preprocessing/1/tokenizer"),
    "repo/preprocessing/1/model.py": "class TritonPythonModel: ...",
}


def _is_absent(path: str, folder: ModelFolder) -> bool:
    place = "/".join(PurePosixPath(folder.path).parts[-2:])
    _, leads_here, inner = f"/{PurePosixPath(path)}".partition(f"/{place}/")
    would_be_listed = "/" in place and inner.count("/") < 3 and ".." not in inner
    return bool(leads_here and would_be_listed and folder.files("1")) and inner not in folder.entries


@rule(
    runtimes=["tensorrt-llm"],
    examples=[
        Example(_REPOSITORY, expect="tokenizer_dir is /repo/preprocessing/1/tokenizer"),
        Example(_REPOSITORY | {"repo/preprocessing/1/tokenizer/tokenizer.json": "{}"}, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for given in Backend.of(subject).in_other_models("tokenizer_dir"):
        path = given.text
        if any(_is_absent(path, folder) for folder in subject.records(ModelFolder)):
            yield warning(
                title=f"tokenizer_dir is {path}, and the repository has no such folder",
                explanation="Transformers then takes the path for the name of a model on the Hub, and the model does "
                "not load.",
                fix="Copy the tokenizer's files there, or set tokenizer_dir to the Hugging Face model's folder in the "
                "container.",
                evidence=[given],
                certainty=LIKELY,
            )
            return
