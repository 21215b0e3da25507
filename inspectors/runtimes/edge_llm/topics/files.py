"""Edge-LLM: folders that lack a file, and flags that do not suit what a folder holds."""

from inspectors.diagnosis.context.setup import Setup, above
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.clients import ClientSign
from inspectors.facts.topics.engines import EngineSign
from inspectors.facts.topics.features import FeatureSign
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of
from inspectors.runtimes.signature import Signature, harmless

Row = Restriction[Setup]


def _no_vision_folder(s: Setup) -> Found:
    launch = None if s.settings.get("multimodalEngineDir", Origin.LAUNCH) else s.written("engineDir")
    return {"launch": launch, "engine": above(s.built("num_deepstack_features"), 0)}


_ROWS = (
    Row(
        EngineSign.FOLDER_INCOMPLETE,
        "The folder lacks the tokenizer or the chat template that the export wrote",
        "The builder copies tokenizer.json, tokenizer_config.json and the processed chat template from the ONNX "
        "folder to the engine's, and the runtime needs all three.",
        "Copy the whole exported folder to the device and build again, or copy those files beside the engine.",
        (
            "[ERROR] {:text}tokenizer.json not found in ",
            "Failed to open tokenizer.json: ",
            "Chat template file not found: ",
            "Failed to open chat template file: ",
        ),
        folds=("processed_chat_template.json exists", "format specified in the documentation"),
    ),
    Row(
        EngineSign.FOLDER_INCOMPLETE,
        "The engine's folder lacks its embedding table",
        "From 0.5 the table is a file beside the engine, which the builder copies from the ONNX folder.",
        "Copy embedding.safetensors from the export, or export again with the runtime's own release.",
        ("Embedding file not found: ", "Failed to copy embedding.safetensors from "),
    ),
    Row(
        EngineSign.FOLDER_INCOMPLETE,
        "{path} cannot be opened",
        "The flag must name the folder that holds the file itself. An export has llm and visual subfolders, and a "
        "build for speculation writes base and draft files in place of the plain ones.",
        "Point --onnxDir at the export's llm subfolder, and --engineDir at the folder that llm_build wrote. For base "
        "and draft engines, add --specDecode (earlier --eagle).",
        ("] Failed to open config file: {path:word}", "Failed to open engine file: {path:word}"),
        shared=True,
    ),
    Row(
        EngineSign.FOLDER_INCOMPLETE,
        "--multimodalEngineDir holds no vision or audio engine that loads",
        "Those engines are built apart from the LLM's.",
        "Run visual_build or audio_build, and give its --engineDir as --multimodalEngineDir.",
        "No valid multimodal engine found in ",
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "The model or the request needs a vision or audio engine, and none is given",
        "llm_inference loads only the LLM unless it is told where the others are.",
        "Build it with visual_build or audio_build, and add --multimodalEngineDir with its folder.",
        (
            "--multimodalEngineDir is required for VLM engine",
            "this runtime does not have a vision runner",
            "this runtime does not have an audio runner",
        ),
        _no_vision_folder,
        Span("0.10"),
    ),
    Row(
        FeatureSign.SPECULATION,
        "llm_build's flags do not match the role that the model was exported for",
        "An export is a plain LLM, the base of speculative decoding, or its draft.",
        "Pass --specBase for a base model, --specDraft for a draft, and neither for a plain one.",
        "Build mode does not match config: engine_role=",
    ),
    Row(
        FeatureSign.CONFLICT,
        "A request has logit_bias while speculative decoding is on",
        "This release cannot bias a draft's tokens.",
        "Set disable_spec_decode to true for that request, or remove logit_bias.",
        "logit_bias is not supported while speculative decoding is enabled",
    ),
    Row(
        EngineSign.ONNX_REFUSED,
        "TensorRT cannot read the exported model {path}",
        "The file or its external weights were not copied whole, the plugin library was not loaded, or the export is "
        "of another release than the builder.",
        "Copy the whole export again, set EDGELLM_PLUGIN_PATH to libNvInfer_edgellm_plugin.so, and export and build "
        "with one release. TensorRT's own lines above name the node.",
        "] Failed to parse ONNX file: {path:word}",
        shared=True,
    ),
    Row(
        EngineSign.ONNX_REFUSED,
        "The export has no safetensors weights to read in {path}",
        "The exporter does not read pytorch_model.bin files, which are all that some checkpoints have.",
        "Load the model in Transformers and write it again with save_pretrained, then export from that folder.",
        "tensorrt_edgellm.scripts.export: No safetensors files found in {path:word}",
    ),
    Row(
        ClientSign.LLM_REQUEST_REFUSED,
        "The input file is not in the form that llm_inference reads",
        "It is JSON with a requests array. Each request has messages, and each message a role and a content: a "
        "string, or a list of items whose type is text, image, audio or video. OpenAI's image_url is not read.",
        "Correct the part that the message names. An image is an item with type image, and its path under image.",
        (
            "'requests' array not found in input file",
            "Each request must be an object with 'messages' key",
            "Each request object must contain a 'messages' array",
            "Each message must have 'role' and 'content' fields",
            "Each content item must have a 'type' field",
            "Content type must be 'text', 'image'",
            "Message content must be a string or an array",
            "No valid requests found in input file",
        ),
    ),
    Row(
        ClientSign.LLM_REQUEST_REFUSED,
        "The input file cannot be opened, or is not valid JSON",
        "A relative path counts from the folder where llm_inference is run.",
        "Give --inputFile an absolute path, and check the file with python -m json.tool.",
        ("Failed to open input file: ", "Failed to parse input file {:word} with error: "),
        shared=True,
    ),
    Row(
        ClientSign.LLM_REQUEST_REFUSED,
        "The image {path} cannot be read",
        "It must be a local file in a common format such as JPEG or PNG. A relative path counts from the folder "
        "where llm_inference is run, not from the input file.",
        "Give the image's absolute path on the device.",
        "Failed to load image: {path:word} - ",
        shared=True,
    ),
)

TOPIC = topic_of(
    _ROWS,
    Setup,
    Signature("Failed to load tokenizer from model directory: ", sign=Sign.FOLLOW_ON, proves=False),
    harmless("EDGELLM_PLUGIN_PATH variable is not set", "The plugin library is looked for under build/."),
)
