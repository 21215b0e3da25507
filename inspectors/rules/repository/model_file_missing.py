"""A version folder does not hold the model's file under the name that its backend expects.

The names are model.py, model.onnx, model.plan and model.pt, unless `default_model_filename` gives another. Weights are
often left out of what is handed over, so before launch it is reported only when such a file lies somewhere else.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, refusal
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.repository import LayoutSign
from inspectors.facts.vocabulary import AnySign

_ADVICE: dict[AnySign, Advice] = {
    LayoutSign.FILE_MISSING: Advice(
        ("{model} has no {wanted}, though it has {found}", "Triton finds no model file at {path}"),
        "A backend opens one file name in each version folder that is loaded, which by default is the highest.",
        (
            "Move or rename {found} to {wanted}, or name the file in default_model_filename. Delete a version "
            "folder that is not meant to be served.",
            "Put the model's file at exactly that path, or set default_model_filename in config.pbtxt to its real "
            "name. A symbolic link must lead to a file inside the container.",
        ),
    )
}


@rule(
    Scope.DEPLOYMENT,
    fires=[
        config(backend="onnxruntime") | {"models/ranker/1/ranker.onnx": ""},
        refusal("Unavailable: unable to find '/models/ranker/1/model.plan' for model instance 'ranker_0'"),
        triton_log("Failed to preinitialize Python stub: Python model file not found in '/models/ranker/1/model.py'"),
    ],
    silent=[
        config(backend="onnxruntime") | {"models/ranker/1/labels.txt": "cat"},
        config(extra='default_model_filename: "a.onnx"', backend="onnxruntime") | {"models/ranker/1/a.onnx": ""},
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    yield from advise(subject, _ADVICE)
