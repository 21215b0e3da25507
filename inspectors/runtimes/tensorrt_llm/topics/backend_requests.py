"""TensorRT-LLM: requests that Triton's backend refuses once they reach it."""

from inspectors.diagnosis.context.backend import Backend
from inspectors.facts.topics.clients import ClientSign
from inspectors.facts.topics.features import FeatureSign
from inspectors.facts.topics.parameters import ParameterSign
from inspectors.runtimes.common.restrictions import Restriction, topic_of

Row = Restriction[Backend]

_ROWS = (
    Row(
        ClientSign.LLM_REQUEST_REFUSED,
        "The request does not say how many tokens to generate",
        "The backend has no default for it.",
        "Send max_tokens to the ensemble or the BLS model, or request_output_len to the LLM itself.",
        (
            "request_output_len is not present in the request",
            "A value is required for request_output_len",
            "Failed to get value from tensor: request_output_len",
            "Could not determine request_output_len",
        ),
    ),
    Row(
        ClientSign.LLM_REQUEST_REFUSED,
        "The request reaches the LLM without its prompt's token ids in a row of their own",
        "The LLM takes input_ids of shape [1, length] and input_lengths. Text has to pass through preprocessing.",
        "Send text_input to the ensemble or the BLS model, or tokenise it and send both tensors.",
        (
            "input tokens tensor not provided",
            "inputTokens or encoderInputFeatures tensor not provided",
            "input lengths tensor not provided",
            "A value is required for input_ids",
            "Expected inputTokens tensors to have 2 dimensions",
            "Invalid format for input_ids",
        ),
    ),
    Row(
        ClientSign.LLM_REQUEST_REFUSED,
        "The request holds several prompts, and this release takes one in each",
        "In-flight batching forms its batches from separate requests.",
        "Send each prompt as a request of its own, concurrently. From 0.12, a decoupled model takes several.",
        "Expected batch dimension to be 1 for each request",
    ),
    Row(
        ClientSign.LLM_REQUEST_REFUSED,
        "stop_words_list or bad_words_list is not in the backend's format",
        "Its shape is [1, 2, n]: a row of token ids, and a row of the offsets where each word ends, padded with -1.",
        "Send stop_words and bad_words as text to the ensemble, whose preprocessing builds the tensors.",
        ("Sparse list must not have ", "Invalid format for word list"),
    ),
    Row(
        ClientSign.LLM_REQUEST_REFUSED,
        "A request to stop generation has no request id",
        "The id tells the backend which request to stop.",
        "Give the original request a numeric request_id, and the stop request the same one.",
        ("Cannot send stop request without specifying a request_id", "Trying to stop a request but request ID is not"),
    ),
    Row(
        ClientSign.LLM_REQUEST_REFUSED,
        "The request has {given} images, and preprocessing allows {most}",
        "max_num_images limits them, to what the engine's prompt table holds.",
        "Send fewer, or raise max_num_images in preprocessing's config.pbtxt and --max_multimodal_len in a rebuild.",
        "The number of images in the request ({given}) exceeds the maximum allowed ({most})",
    ),
    Row(
        ParameterSign.TEMPLATE_OF_OTHER_RELEASE,
        "The repository sends the tensor {name}, which this backend does not know",
        "The templates under all_models come from a later release than the image. The models load, and requests fail.",
        "Copy all_models again from the tag of the backend that matches the image, and fill it in.",
        "Assertion failed: Invalid tensor name: {name:word}",
    ),
    Row(
        ParameterSign.TEMPLATE_OF_OTHER_RELEASE,
        "The LLM's config.pbtxt sets worker_path, which this backend refuses",
        "The parameter has been executor_worker_path since 0.10.",
        "Rename it, and set it to /opt/tritonserver/backends/tensorrtllm/trtllmExecutorWorker.",
        "worker_path parameter is specified, but this is no longer supported",
    ),
    Row(
        ParameterSign.TEMPLATE_OF_OTHER_RELEASE,
        "The LLM's config.pbtxt lacks the output {name}, which this backend writes",
        "The file is from an earlier release, or the output was deleted from it.",
        "Start from the template of the backend's own release.",
        "{name:word} tensor must be present in list of output tensors",
    ),
    Row(
        ClientSign.LLM_REQUEST_REFUSED,
        "The encoder's input has {given} positions, and its engine was built for {most}",
        "The encoder engine's max_input_len limits it. For Whisper it is counted in mel frames, 3,000 for 30 seconds.",
        "Shorten the input, or rebuild the encoder with --max_input_len {given} and the decoder with "
        "--max_encoder_input_len {given}.",
        "Encoder length ({given}) exceeds maximum encoder input length ({most})",
    ),
    Row(
        ClientSign.LLM_REQUEST_REFUSED,
        "An encoder-decoder model gets a request with no input for its encoder",
        "Either the request lacks it, or this release knows only token ids there and the script sends audio features.",
        "Send encoder_input_token_ids or encoder_input_features, with a script from the installed release.",
        "Encoder tokens are not given",
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "This release's preprocessing model does not know the multimodal model type {kind}",
        "Each type needs code of its own there, which came to the backend later than to the converter.",
        "Use the backend's templates and image from a release whose multimodal guide lists {kind}.",
        "Currently supported multi-modal models are {:text}Got {kind:word}.",
    ),
)

TOPIC = topic_of(_ROWS, Backend)
