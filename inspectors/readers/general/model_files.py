"""Any runtime: what huggingface_hub, transformers, tokenizers, safetensors and the weight loaders say of a model."""

from inspectors.runtimes.signature import harmless
from inspectors.runtimes.topic import Topic

_NOISE = (
    harmless(
        "Error retrieving safetensors: ",
        "It only asks the Hub for the weights' data type, and goes on without an answer.",
    ),
    harmless(
        "Ignored error while writing commit hash",
        "The cache is read-only, and the files in it are used as they are.",
    ),
    harmless(
        "Could not cache non-existence of file",
        "The cache is read-only, and the files in it are used as they are.",
    ),
    harmless(
        "`trust_remote_code` is to be used with Auto classes",
        "The flag is passed to a class that does not need it.",
    ),
    harmless("`torch_dtype` is deprecated", "Transformers renamed this argument, and still takes the old name."),
    harmless(
        "No model.safetensors.index.json found in remote",
        "A model with one file of weights has no index.",
    ),
)

TOPIC = Topic(_NOISE)
