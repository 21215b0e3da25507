"""An example script comes from another release than the installed TensorRT-LLM package.

The scripts in the Git repository import the package's internals, which change in every release. A clone of `main`
beside a released wheel or container is the usual cause.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign

_BANNER = "[TensorRT-LLM] TensorRT-LLM version: 0.14.0\n"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        _BANNER + "ImportError: cannot import name 'infer_dtype' from 'tensorrt_llm.models.convert_utils'",
        "ModuleNotFoundError: No module named 'tensorrt_llm.models.llama.weight'",
        "TypeError: ModelRunnerCpp.from_dir() got an unexpected keyword argument 'is_enc_dec'",
        "TypeError: Mapping.__init__() got an unexpected keyword argument 'cp_size'",
        "TypeError: GenerationSession.setup() missing 1 required positional argument: 'max_new_tokens'",
    ],
    silent=[
        _BANNER + "ModuleNotFoundError: No module named 'tensorrt_llm.bindings'",
        _BANNER + "TypeError: LabelMapping.__init__() got an unexpected keyword argument 'size'",
    ],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (1293, 1890, 2471)],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (found := fault(subject, EngineSign.SCRIPT_OF_OTHER_RELEASE)):
        return
    version = found.subject.facts.version
    tag = f"git checkout v{version.partition('.post')[0]}" if version and "dev" not in version else "its tag or commit"
    lack = f"needs {needed}" if (needed := found.detail("needed")) else f"has no {found.detail('name')}"
    yield Alarm(
        ERROR,
        LIKELY,
        f"The script is from another version than the installed {found.subject.runtime}, which {lack}",
        "The examples and the Triton backend's scripts work only with the package of their own release.",
        f"Use the examples of the same version as the package ({tag}), or install the version that the checkout's "
        "requirements.txt names.",
        [*found.seen, found.subject.facts.version_fact],
    )
