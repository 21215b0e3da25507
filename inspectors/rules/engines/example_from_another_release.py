"""An example script comes from another release than the installed TensorRT-LLM package.

The scripts in the Git repository import the package's internals, which change in every release. A clone of `main`
beside a released wheel or container is the usual cause.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, Wording, error, rule

_CLASSES = "Mapping|BuildConfig|PluginConfig|ModelRunnerCpp|GenerationSession|ModelWeightsLoader|MultimodalModelRunner"
_CALL = (
    rf"\b(?:(?:{_CLASSES}|QuantConfig|EncDecModelRunner)\.\w+|ModelRunner\.from_dir|\w+\.from_hugging_face|"
    r"LoraConfig\.from_(?:hf|nemo)|quantize_and_export)\(\)"
)
SCRIPT_OF_OTHER_RELEASE = Message(
    Wording(
        "ImportError: cannot import name '",
        then=r"(?P<name>\w+)' from 'tensorrt_llm(?!\.bindings)[\w.]*'",
        runtime="tensorrt-llm",
    ),
    Wording(
        "ModuleNotFoundError: No module named 'tensorrt_llm.",
        then=r"(?!bindings)(?P<name>[\w.]+)'",
        runtime="tensorrt-llm",
    ),
    Wording(
        "AttributeError: module 'tensorrt_llm", then=r"[\w.]*' has no attribute '(?P<name>\w+)'", runtime="tensorrt-llm"
    ),
    Wording(
        " got an unexpected keyword argument '",
        pattern=rf"{_CALL} got an unexpected keyword argument '(?P<name>\w+)'",
        runtime="tensorrt-llm",
    ),
    Wording(
        " required positional argument",
        pattern=rf"{_CALL} missing \d+ required positional arguments?: '(?P<needed>\w+)'",
        runtime="tensorrt-llm",
    ),
    Wording(
        "' object has no attribute '", pattern=rf"'(?:QuantMode|{_CLASSES})' object has no attribute '(?P<name>\w+)'"
    ),
    certainty=LIKELY,
)

_BANNER = "[TensorRT-LLM] TensorRT-LLM version: 0.14.0\n"


@rule(
    confirmed_by=[SCRIPT_OF_OTHER_RELEASE],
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
    if not subject.confirmed:
        return
    version, needed = subject.facts.version, subject.field("needed")
    tag = f"git checkout v{version.partition('.post')[0]}" if version and "dev" not in version else "its tag or commit"
    difference = f"needs {needed}" if needed else f"has no {subject.field('name')}"
    yield error(
        title=f"The script is from another version than the installed {subject.runtime}, which {difference}",
        explanation="The examples and the Triton backend's scripts work only with the package of their own release.",
        fix=f"Use the examples of the same version as the package ({tag}), or install the version that the checkout's "
        "requirements.txt names.",
        evidence=[subject.facts.version_fact],
    )
