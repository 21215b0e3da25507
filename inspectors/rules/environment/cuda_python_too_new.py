"""The installed cuda-python is too new for this release of the runtime.

TensorRT-LLM before 0.21 imports two modules that cuda-python 13 removed, and sets no upper bound on it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.packages import listed_within, package_list_applies
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.versions import Span

MODULES_GONE = Message(
    Wording("cannot import name 'cuda' from 'cuda'", not_warning=True),
    Wording("cannot import name 'cudart' from 'cuda'", not_warning=True),
)


@rule(
    Scope.DEPLOYMENT,
    supersedes=["package-requirement-not-met", "imported-name-missing"],
    examples=[
        Example("ImportError: cannot import name 'cuda' from 'cuda' (unknown location)", expect="cuda-python<13.0"),
        Example("tensorrt_llm==0.20.0\ncuda-python==13.0.1\n", expect="cuda-python 13.0.1 is too new"),
        Example("tensorrt_llm==0.20.0\ncuda-python==12.9.0\n", expect=None),
    ],
    sources=["https://github.com/ai-dynamo/dynamo/pull/2379"],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = stopped_by(subject, MODULES_GONE)
    installed = listed_within(subject, "cuda-python", Span("13.0"))
    runtime = listed_within(subject, "tensorrt-llm", Span("0.5", "0.21"))
    if not seen and not (installed and runtime and package_list_applies(subject)):
        return
    name = f"cuda-python {installed.version}" if installed else "The installed cuda-python"
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"{name} is too new for {subject.runtime}",
        explanation="cuda-python 13 removed the modules cuda.cuda and cuda.cudart, so the two versions are "
        "incompatible.",
        fix='Downgrade it with pip install "cuda-python<13.0", or upgrade the runtime.',
        evidence=[*seen, *(each.evidence for each in (installed, runtime) if each)],
    )
