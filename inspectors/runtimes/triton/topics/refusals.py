"""Triton: flags, libraries, schedulers and request bodies that it refuses in fixed words."""

from inspectors.diagnosis.context.setup import Setup
from inspectors.facts.topics.clients import ClientSign
from inspectors.facts.topics.repository import ConfigSign, ServerSign
from inspectors.runtimes.common.restrictions import Restriction, topic_of

Row = Restriction[Setup]

_SERVER = (
    Row(
        ServerSign.BACKEND_OF_OTHER_RELEASE,
        "A backend was built for another release of Triton than the server that loads it",
        "A backend is compiled against one version of the backend API. One built from main is usually too new.",
        "Build the backend from the server's own release branch (rYY.MM), with the same value for "
        "TRITON_BACKEND_REPO_TAG, TRITON_CORE_REPO_TAG and TRITON_COMMON_REPO_TAG. Or use the image that ships it.",
        (
            "backend API version does not support this backend",
            "Triton TRITONBACKEND API version: {:word} does not support ",
            ".so: undefined symbol: TRITONBACKEND_",
            ".so: undefined symbol: TRITONSERVER_",
        ),
    ),
    Row(
        ServerSign.BACKEND_OF_OTHER_RELEASE,
        "The TensorRT-LLM backend was built against another tensorrt_llm than the one that is installed",
        "The backend links against the package's libraries. A pip install of another tensorrt_llm into the image "
        "replaces them, as does a build with another C++ ABI.",
        "Use the tritonserver image that ships the TensorRT-LLM release you want, and install no other into it. An "
        "engine built by another release needs a rebuild.",
        tuple(f"libtriton_tensorrtllm{end}.so: undefined symbol: _Z" for end in ("", "_common")),
    ),
    Row(
        ServerSign.FLAGS_CONFLICT,
        "--load-model is given without --model-control-mode=explicit",
        "In the other modes Triton loads every model of the repository, and refuses the flag.",
        "Add --model-control-mode=explicit, or remove --load-model.",
        "Use of '--load-model' requires setting",
    ),
    Row(
        ServerSign.FLAGS_CONFLICT,
        "--load-model=* is given together with other models",
        "The wildcard already names them all.",
        "Keep either --load-model=* or the names.",
        "Wildcard model name '*' must be the ONLY startup model",
    ),
    Row(
        ServerSign.FLAGS_CONFLICT,
        "--model-control-mode is not none, poll or explicit",
        "The server stops before it loads anything.",
        "Set it to explicit to load models by name, or leave it out to load them all.",
        "invalid argument for --model-control-mode",
    ),
    Row(
        ServerSign.LOAD_REFUSED,
        "Loading {model} would take the GPU past the server's own limit",
        "--model-load-gpu-limit refuses a load that leaves more than its share of the GPU in use.",
        "Unload another model first, lower the instance count, or raise the fraction in that flag.",
        "can not create model '{model:word}': memory limit set for",
    ),
    Row(
        ServerSign.LOAD_REFUSED,
        "{model} has no config.pbtxt, and this server does not work one out",
        "Auto-complete is off, or this backend or release cannot do it.",
        "Put a config.pbtxt beside the model's version folders.",
        "model configuration is not provided for model '{model:word}'",
    ),
    Row(
        ServerSign.LOAD_REFUSED,
        "This server has no backend for the platform {platform}",
        "The image or build leaves that framework out, or the name is misspelt.",
        "Use the full tritonserver:YY.MM-py3 image, or correct platform in config.pbtxt.",
        "Invalid argument: unknown platform '{platform:word}'",
    ),
    Row(
        ServerSign.LOAD_REFUSED,
        "The config that a load request brings is not a model config in JSON",
        "It replaces config.pbtxt, and needs that file's names for fields and types, such as TYPE_FP32.",
        "Start from what GET /v2/models/NAME/config returns, and send it as a string in the config parameter.",
        "Invalid config override: ",
    ),
    Row(
        ServerSign.LOAD_REFUSED,
        "The config of {model} gives dims for only some of its tensors, so the rest cannot be worked out",
        "Auto-complete fills in all of them or none.",
        "List every input and output with its dims, or delete the input and output entries.",
        "unable to autofill for '{model:word}', either all model tensor configuration",
    ),
    Row(
        ServerSign.LOAD_REFUSED,
        "TensorRT cannot load the plan {path}",
        "The backend gives no reason here: the file is missing or cut short, or was built by another TensorRT release "
        "or for another GPU. TensorRT's own error, if it has one, is on the lines before.",
        "Check that the file is there and whole. If it is, build it again on this GPU, in the TensorRT image of the "
        "server's own release (YY.MM).",
        "unable to load plan file to auto complete config: {path:word}",
        last_resort=True,
    ),
    Row(
        ServerSign.LOAD_REFUSED,
        "The input {tensor} is marked optional, and this backend takes no optional inputs",
        "Each backend has to support them itself, and older releases have fewer that do.",
        "Remove optional: true from {tensor} and always send it, or upgrade Triton.",
        "'optional' is set to true for input '{tensor:word}' while the backend model",
    ),
    Row(
        ConfigSign.GROUP_KIND_REFUSED,
        "A vLLM model spans several GPUs, and its instance group is KIND_GPU",
        "KIND_GPU binds each instance to one GPU. vLLM has to place its ranks itself.",
        "Set kind: KIND_MODEL and count: 1 in the model's instance_group.",
        "KIND_GPU is currently for single-GPU models",
    ),
)

_SCHEDULERS = (
    Row(
        ConfigSign.SCHEDULER_INVALID,
        "A control input of sequence_batching is incomplete or repeated",
        "Each control_input has a name and one kind of its own. START, END and READY take exactly one pair of values "
        "for false and true; CORRID takes a data_type and no pair.",
        "Write each as name: NAME, with one control such as kind: CONTROL_SEQUENCE_START and fp32_false_true: [0, 1].",
        (
            "sequence batching control tensor must ",
            "is specified for multiple control kinds for",
            "sequence batching specifies m",
            "sequence batching must specify either",
            "sequence batching must not specify either",
            "_false_true' must have exactly 2 entries",
            "unexpected data type for control ",
        ),
    ),
    Row(
        ConfigSign.SCHEDULER_INVALID,
        "preserve_ordering is combined with priorities or delayed requests",
        "Both change the order in which requests run.",
        "Remove preserve_ordering from dynamic_batching, or use one priority level and the REJECT timeout action.",
        ("Only one priority level is allowed when 'preserve_ordering'", "Queue policy can not have DELAY as timeout"),
    ),
    Row(
        ConfigSign.SCHEDULER_INVALID,
        "A priority_queue_policy names a level outside 1 to {most}",
        "Its keys are priority levels, which count from 1.",
        "Raise priority_levels in dynamic_batching, or renumber the policy.",
        "priority queue policy must have priority level in range [1, {most}]",
    ),
    Row(
        ConfigSign.SCHEDULER_INVALID,
        "A batch_input or batch_output of the config is wrong",
        "Each describes exactly one of the model's own inputs, and a batch input is TYPE_INT32 or TYPE_FP32.",
        "Give it one source_input with the name of an entry under input.",
        ("unknown source input name '", "' expects 1 source input, got ", "batch input data type must be TYPE_INT32"),
    ),
)

_BODIES = (
    Row(
        ClientSign.ENCODING_REFUSED,
        "The request's body is not JSON",
        "It is empty, a shell has eaten its quotes, or binary tensors follow it without the header that says where "
        "the JSON ends.",
        "Put the JSON in a file and send it with curl -d @FILE. With binary tensors, set "
        "Inference-Header-Content-Length to the JSON's size in bytes.",
        "failed to parse the request JSON buffer: ",
    ),
    Row(
        ClientSign.ENCODING_REFUSED,
        "The sizes that the request declares do not match the binary data that follows its JSON",
        "Inference-Header-Content-Length is the JSON's size, and each input's binary_data_size that of its bytes.",
        "Set both to the real sizes, or let tritonclient build the body with generate_request_body.",
        (
            "must specify valid 'Infer-Header-Content-Length' in request header",
            "unexpected additional input data for model",
            "unexpected size for input '{:word}', expecting ",
            "unexpected size for request JSON, expecting ",
            "inference header size should be in range",
        ),
    ),
    Row(
        ClientSign.ENCODING_REFUSED,
        "The strings of the BYTES input {tensor} are not encoded as Triton expects",
        "In binary form each string follows its length, as four little-endian bytes, and the shape counts strings, "
        "not characters.",
        "Build the tensor from a NumPy array of dtype object, and take the shape from that array.",
        (
            "incomplete string length indicator for inference input '{tensor:word}'",
            "expected {} string elements for inference input '{tensor:word}'",
        ),
    ),
    Row(
        ClientSign.ENCODING_REFUSED,
        "The request gives {tensor} a shape with a negative dimension",
        "-1 means any size in config.pbtxt only. A request states its real sizes.",
        "Take the shape from the array that is sent, the batch dimension included.",
        (
            "All input dimensions should be specified for input '{tensor:word}'",
            "invalid shape for input '{tensor:word}': shape {:text} contains one or more invalid dimensions",
        ),
    ),
    Row(
        ClientSign.ENCODING_REFUSED,
        "The request has the input {tensor} twice",
        "This happens when a client adds to one list of inputs for every call.",
        "Make a new list of inputs for each request.",
        "input '{tensor:word}' already exists in request",
    ),
    Row(
        ClientSign.ENCODING_REFUSED,
        "The request is taken for raw bytes, and the model's input cannot be worked out from them",
        "Inference-Header-Content-Length: 0 says that there is no JSON, which suits only a model with one input and "
        "at most one dimension of variable size.",
        "Send the JSON header with names and shapes, and set that length to its size.",
        ("Raw request must only have 1 input", "The shape of the raw input '", "For BYTE datatype raw input '"),
    ),
)

TOPIC = topic_of(
    (
        *_SERVER,
        *_SCHEDULERS,
        *_BODIES,
    ),
    Setup,
)
