"""TensorRT-LLM: lines that look alarming and are harmless."""

from inspectors.runtimes.signature import harmless
from inspectors.runtimes.topic import Topic

_UNSET = "An optional parameter was left out, and its default applies."
_OPTIONAL_KEY = "An optional key is absent from the engine's config.json."
_BUILD_NOISE = "Usual output of an engine build."

TOPIC = Topic(
    signatures=(
        harmless(" is not specified, ", _UNSET, r"\[TensorRT-LLM\].* is not specified, "),
        harmless(" not set, defaulting to ", _UNSET, r"\[TensorRT-LLM\].* not set, defaulting"),
        harmless("[WARNING] Cannot find parameter with name", _UNSET),
        harmless("batch_scheduler_policy parameter was not found", _UNSET),
        harmless("decoding_mode parameter is invalid or not specified", _UNSET),
        harmless("[json.exception.", _OPTIONAL_KEY, r"\[TensorRT-LLM\]\[WARNING\] \[json\.exception\."),
        harmless("Optional value for parameter ", _OPTIONAL_KEY),
        harmless(" cannot be read from json", _OPTIONAL_KEY),
        harmless("[W] Implicitly setting ", _BUILD_NOISE),
        harmless("Provided but not required tensors", _BUILD_NOISE),
        harmless("Overriding paged_state to False", _BUILD_NOISE),
        harmless("max_input_len is not required and will be ignored", _BUILD_NOISE),
        harmless("FP8 Context FMHA is disabled because it must be used together", _BUILD_NOISE),
        harmless("The profiling verbosity of the engine does not allow", "An optional self-check was skipped."),
        harmless("enable_trt_overlap is deprecated and will be ignored", "An old parameter is ignored."),
        harmless("The build_config is ignored for model format", "An engine brings its own build settings."),
        harmless("Attention workspace size is not enough", "The workspace grows during the warm-up."),
        harmless("storeContextBlocks: Can not find sequence", "The warm-up's dummy requests leave no blocks to store."),
        harmless("but set to DataType.", "A weight is cast to the engine's data type.", "Parameter was initialized as"),
        harmless("IElementWiseLayer with inputs ", "TensorRT casts one input itself.", r"\[W\] IElementWiseLayer with"),
    )
)
