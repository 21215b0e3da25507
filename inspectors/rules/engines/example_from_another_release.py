"""An example script comes from another release than the installed TensorRT-LLM package.

The scripts in the Git repository import the package's internals, which change in every release. A clone of `main`
beside a released wheel or container is the usual cause.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule

SCRIPT_OF_OTHER_RELEASE = Message(
    Wording(
        "ImportError: cannot import name '",
        pattern=r"cannot import name '(?P<name>\w+)' from '(?P<module>tensorrt_llm(?!\.bindings)[\w.]*)'",
        runtime="tensorrt-llm",
    ),
    Wording(
        "ModuleNotFoundError: No module named 'tensorrt_llm.",
        then=r"(?!bindings)(?P<name>[\w.]+)'",
        runtime="tensorrt-llm",
    ),
    Wording(
        "AttributeError: module 'tensorrt_llm",
        pattern=r"module '(?P<module>tensorrt_llm[\w.]*)' has no attribute '(?P<name>\w+)'",
        runtime="tensorrt-llm",
    ),
    Wording(
        " got an unexpected keyword argument '",
        pattern=r"\b(?P<module>(?:Mapping|BuildConfig|PluginConfig|ModelRunnerCpp|GenerationSession|ModelWeightsLoader|"
        r"MultimodalModelRunner|QuantConfig|EncDecModelRunner)\.\w+|ModelRunner\.from_dir|\w+\.from_hugging_face|"
        r"LoraConfig\.from_(?:hf|nemo)|quantize_and_export)\(\) got an unexpected keyword argument '(?P<name>\w+)'",
        runtime="tensorrt-llm",
    ),
    Wording(
        " required positional argument",
        pattern=r"\b(?P<module>(?:Mapping|BuildConfig|PluginConfig|ModelRunnerCpp|GenerationSession|ModelWeightsLoader|"
        r"MultimodalModelRunner|QuantConfig|EncDecModelRunner)\.\w+|ModelRunner\.from_dir|\w+\.from_hugging_face|"
        r"LoraConfig\.from_(?:hf|nemo)|quantize_and_export)\(\) missing \d+ required positional arguments?: "
        r"'(?P<needed>\w+)'",
        runtime="tensorrt-llm",
    ),
    Wording(
        "' object has no attribute '",
        pattern=r"'(?P<module>QuantMode|Mapping|BuildConfig|PluginConfig|ModelRunnerCpp|GenerationSession|"
        r"ModelWeightsLoader|MultimodalModelRunner)' object has no attribute '(?P<name>\w+)'",
    ),
)

_BANNER = "[TensorRT-LLM] TensorRT-LLM version: 0.14.0\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _BANNER + "ImportError: cannot import name 'infer_dtype' from 'tensorrt_llm.models.convert_utils'",
            expect="installed TensorRT-LLM 0.14.0, which has no infer_dtype",
        ),
        Example(
            "ModuleNotFoundError: No module named 'tensorrt_llm.models.llama.weight'",
            expect="TensorRT-LLM, which has no models.llama.weight",
        ),
        Example(
            "TypeError: ModelRunnerCpp.from_dir() got an unexpected keyword argument 'is_enc_dec'",
            expect="TensorRT-LLM, which has no is_enc_dec",
        ),
        Example(
            "TypeError: Mapping.__init__() got an unexpected keyword argument 'cp_size'",
            expect="TensorRT-LLM, which has no cp_size",
        ),
        Example(
            "TypeError: GenerationSession.setup() missing 1 required positional argument: 'max_new_tokens'",
            expect="TensorRT-LLM, which needs max_new_tokens",
        ),
        Example(_BANNER + "ModuleNotFoundError: No module named 'tensorrt_llm.bindings'", expect=None),
        Example(_BANNER + "TypeError: LabelMapping.__init__() got an unexpected keyword argument 'size'", expect=None),
    ],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (1293, 1890, 2471)],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := fault(subject, SCRIPT_OF_OTHER_RELEASE)):
        return
    version = found.subject.facts.version
    tag = f"git checkout v{version.partition('.post')[0]}" if version and "dev" not in version else "its tag or commit"
    lack = f"needs {needed}" if (needed := found.detail("needed")) else f"has no {found.detail('name')}"
    yield error(
        certainty=LIKELY,
        title=f"The script is from another version than the installed {found.subject.runtime}, which {lack}",
        explanation="The examples and the Triton backend's scripts work only with the package of their own release.",
        fix=f"Use the examples of the same version as the package ({tag}), or install the version that the checkout's "
        "requirements.txt names.",
        evidence=[*found.seen, found.subject.facts.version_fact],
    )
