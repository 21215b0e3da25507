"""An older Python backend runs with NumPy 2.

Its stub was built for NumPy 1. The model loads, and then its tensors arrive garbled or empty.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.repository import config
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule

NUMPY_TOO_NEW = Message(
    Wording(
        "error: unpack_from requires a buffer of at least ", then=r"\d{7,} bytes for unpacking \d+ bytes at offset 4"
    ),
    runtime="triton",
)
EMPTY_RESPONSE = Message(
    Wording("cannot reshape array of size 0 into", pattern="ValueError: cannot reshape"), last_resort=True
)

_EXPLANATION = "Its stub was built for NumPy 1, and garbles or empties the tensors that it passes."
_FIX = 'Run pip install "numpy<2" in the image or the packed environment, or use a Triton of 2025 or later.'


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    sources=["https://github.com/triton-inference-server/python_backend/pull/384"],
    examples=[
        Example(
            'File "/usr/lib/python3/dist-packages/tritonclient/http/_infer_result.py", line 208, in as_numpy\n'
            "ValueError: cannot reshape array of size 0 into shape (4,)",
            expect="The response's tensors are empty",
        ),
        Example(
            "what():  error: unpack_from requires a buffer of at least 50529031 bytes for unpacking 50529027 bytes at "
            "offset 4",
            expect="This Python backend does not work with NumPy 2",
        ),
        Example(
            config(backend="onnxruntime")
            | {"client.log": "ValueError: cannot reshape array of size 0 into shape (4,)"},
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if lines := subject.symptoms(NUMPY_TOO_NEW):
        yield error(
            title="This Python backend does not work with NumPy 2", explanation=_EXPLANATION, fix=_FIX, evidence=lines
        )
    # All that the client sees of it is a response whose tensors are empty.
    in_use = {model.backend for model in subject.deployment.models}
    if (lines := subject.symptoms(EMPTY_RESPONSE)) and (not in_use or "python" in in_use):
        yield error(
            certainty=LIKELY,
            title="The response's tensors are empty, as they are when an older Python backend runs with NumPy 2",
            explanation=_EXPLANATION,
            fix=_FIX,
            evidence=lines,
        )
