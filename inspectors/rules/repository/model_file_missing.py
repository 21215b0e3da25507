"""A version folder does not hold the model's file under the name that its backend expects.

The names are model.py, model.onnx, model.plan and model.pt, unless `default_model_filename` gives another. Weights are
often left out of what is handed over, so before launch it is reported only when such a file lies somewhere else.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.repository import LayoutSign
from inspectors.facts.vocabulary import AnySign

FILE_MISSING = Message(
    Wording("' for model instance '", pattern="unable to find '(?P<path>[^']{1,400})' for model instance '"),
    Wording("Python model file not found in '", then="(?P<path>[^']+)'"),
    Wording("model.py does not exist in the model repository path: ", then=r"""(?P<path>[^\s',\"]{1,200})"""),
    Wording(
        "onnx runtime error 3: Load model from ",
        pattern=r"""Load model from (?P<path>[^\s',\"]{1,200}) failed.{0,500}File doesn't exist""",
    ),
    Wording(
        "failed to open/read file '",
        pattern=r"""read file '(?P<path>[^\s',\"]{1,200}/\d+/[^\s',\"]{1,200})': No such""",
    ),
    runtime="triton",
    sign=LayoutSign.FILE_MISSING,
)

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
    yield from advise(subject, _ADVICE)
