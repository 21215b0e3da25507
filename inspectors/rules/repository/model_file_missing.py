"""A version folder does not hold the model's file under the name that its backend expects.

The names are model.py, model.onnx, model.plan and model.pt, unless `default_model_filename` gives another. Weights are
often left out of what is handed over, so before launch it is reported only when such a file lies somewhere else.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.context.repository import Repository, folder_listing
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import bare
from inspectors.facts.served import ServedModel
from inspectors.facts.topics.repository import ModelFolder

FILE_MISSING = Message(
    Wording("' for model instance '", pattern=r"unable to find '(?P<path>[^']{1,400})' for model instance '"),
    Wording("Python model file not found in '", then=r"(?P<path>[^']+)'"),
    Wording("model.py does not exist in the model repository path: ", then=bare("path")),
    Wording(
        "onnx runtime error 3: Load model from ",
        pattern=rf"Load model from {bare('path')} failed.{{0,500}}File doesn't exist",
    ),
    Wording(
        "failed to open/read file '", pattern=r"read file '(?P<path>[^\s',\"]{1,200}/\d+/[^\s',\"]{1,200})': No such"
    ),
    runtime="triton",
)

_ENDINGS = {"plan": ("plan", "engine", "trt"), "pt": ("pt", "pth")}


def _misplaced_files(folder: ModelFolder, model: ServedModel) -> Iterator[PredictedFault]:
    wanted = model.filename
    if not wanted or "$" in wanted:
        return
    ending = wanted.rpartition(".")[2]
    endings = _ENDINGS.get(ending, (ending,))
    elsewhere = [name for name in folder.entries if name.rpartition("/")[2] == wanted]
    for version in model.policy.chosen(folder.versions):
        alike = [f"{version}/{name}" for name in folder.files(str(version)) if name.rpartition(".")[2] in endings]
        if f"{version}/{wanted}" not in folder.entries and (found := alike or elsewhere):
            yield PredictedFault(folder.name, folder_listing(folder), wanted=f"{version}/{wanted}", found=found[0])


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(
            config(backend="onnxruntime") | {"models/ranker/1/ranker.onnx": ""},
            expect="ranker has no 1/model.onnx, though it has 1/ranker.onnx",
        ),
        Example(
            refusal("Unavailable: unable to find '/models/ranker/1/model.plan' for model instance 'ranker_0'"),
            expect="Triton finds no model file at /models/ranker/1/model.plan",
        ),
        Example(
            triton_log(
                "Failed to preinitialize Python stub: Python model file not found in '/models/ranker/1/model.py'"
            ),
            expect="Triton finds no model file at /models/ranker/1/model.py",
        ),
        Example(config(backend="onnxruntime") | {"models/ranker/1/labels.txt": "cat"}, expect=None),
        Example(
            config(extra='default_model_filename: "a.onnx"', backend="onnxruntime") | {"models/ranker/1/a.onnx": ""},
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    models = Repository(subject).models_to_load()
    predicted = [each for folder, model in models for each in _misplaced_files(folder, model)]
    if not (fault := load_fault(subject, subject.symptoms(FILE_MISSING), predicted)):
        return
    if fault["found"]:
        title = f"{fault.model} has no {fault['wanted']}, though it has {fault['found']}"
        fix = (
            f"Move or rename {fault['found']} to {fault['wanted']}, or name the file in default_model_filename. Delete "
            "a version folder that is not meant to be served."
        )
    else:
        title = f"Triton finds no model file at {fault['path']}"
        fix = (
            "Put the model's file at exactly that path, or set default_model_filename in config.pbtxt to its real "
            "name. A symbolic link must lead to a file inside the container."
        )
    yield fault.error(
        title=title,
        explanation="A backend opens one file name in each version folder that is loaded, which by default is the "
        "highest.",
        fix=fix,
    )
