"""The converter or the builder that a command calls is not part of this release.

The per-model build.py scripts gave way to convert_checkpoint.py and trtllm-build between 0.8 and 0.11. The examples
later moved to examples/models/core. TensorRT-LLM 1.3 has no engine back end, and so neither tool.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.engines import EngineSign

TOOL_ABSENT = Message(
    Wording("trtllm-build: command not found", pattern="(?P<tool>trtllm-build)"),
    Wording("'trtllm-build' is not recognized", pattern="(?P<tool>trtllm-build)"),
    Wording("can't open file '", then=r"[^']{0,300}examples/[\w/]{1,60}/(?P<tool>build\.py|convert_checkpoint\.py)'"),
    runtime="tensorrt-llm",
    sign=EngineSign.TOOL_ABSENT,
)

_BUILD = "\ntrtllm-build --checkpoint_dir c"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("pip install tensorrt_llm==1.3.0" + _BUILD, expect="trtllm-build is not there in TensorRT-LLM 1.3.0"),
        Example("bash: trtllm-build: command not found", expect="there in TensorRT-LLM"),
        Example(
            "python3: can't open file '/app/examples/llama/build.py': [Errno 2] No such file or directory",
            expect="build.py is not there in TensorRT-LLM",
        ),
        Example(
            "python3: can't open file '/app/examples/llama/convert_checkpoint.py': [Errno 2] No such file or directory",
            expect="convert_checkpoint.py is not there in TensorRT-LLM",
        ),
        Example("pip install tensorrt_llm==1.2.0" + _BUILD, expect=None),
        Example("pip install tensorrt_llm==1.3.0rc1" + _BUILD, expect=None),
    ],
    sources=[
        "https://raw.githubusercontent.com/NVIDIA/TensorRT-LLM/v1.3.0/docs/source/legacy/tensorrt-backend-removal.md"
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := fault(subject, EngineSign.TOOL_ABSENT)):
        return
    tool, since = found.detail("tool"), found.detail("since")
    if since:
        why = f"The TensorRT engine back end was removed in {since}, with its converters and its builder."
        fix = f"Serve the Hugging Face model directly with trtllm-serve, or install a release before {since}."
    elif tool == "build.py":
        why = "The per-model build scripts were removed between 0.8 and 0.11; the guide is for an older version."
        fix = "Run the example's convert_checkpoint.py and then trtllm-build, or check out the guide's release."
    elif tool.endswith(".py"):
        why = "The examples are in the Git repository, not in the package, and later releases moved them."
        fix = "Check out the installed version's tag, and look in examples/models/core as well as in examples."
    else:
        why = "It comes with the tensorrt_llm package, from 0.7 to 1.2."
        fix = (
            "Install the tensorrt_llm wheel in this environment and put its bin folder on PATH, or use a container "
            "that has it. From 1.3 there is no build: give trtllm-serve the Hugging Face model."
        )
    title = f"{tool} is not there in {found.subject.runtime}"
    yield Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=title,
        explanation=why,
        fix=fix,
        evidence=[*found.seen, found.subject.facts.version_fact],
    )
