"""`gpt_model_path` does not lead to the engine's folder.

The path is read inside the container. When it does not exist, the TensorRT-LLM backend reports a JSON parse error, a
missing config file, or empty model paths, by release.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.examples.common import triton_log, trt_log
from inspectors.diagnosis.examples.features import failed, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule

NO_ENGINE = Message(
    "Cannot find engine config file",
    "Both encoder and decoder model paths are empty",
    "Decoder (GPT) model path at {:text} does not exist",
    "modelInstanceState: [json.exception.parse_error.101] parse error at line 1,",
    runtime="tensorrt-llm",
)
NO_ENCODER = Message("Encoder model path at {:text} does not exist", runtime="tensorrt-llm")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[NO_ENGINE, NO_ENCODER],
    examples=[
        Example(
            failed("Both encoder and decoder model paths are empty"),
            expect="gpt_model_path does not lead to an engine folder",
        ),
        Example(
            triton_log(
                "unexpected error when creating modelInstanceState: [json.exception.parse_error.101] parse error at "
                "line 1, column 1: syntax error"
            ),
            expect="gpt_model_path does not lead to an engine folder",
        ),
        Example(
            served(gpt_model_path="/engines/rank0.engine"), expect="gpt_model_path is /engines/rank0.engine, a file"
        ),
        Example(
            failed("Encoder model path at /engines/encoder does not exist."), expect="encoder_model_path does not lead"
        ),
        Example(served(gpt_model_path="/engines/not-at-hand"), expect=None),
        Example(trt_log("gpt_model_path is not specified, will be left empty", level="WARNING"), expect=None),
    ],
    sources=[
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/61",
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/835",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    given = backend.parameter("gpt_model_path")
    if subject.symptoms(NO_ENCODER):
        yield error(
            title="encoder_model_path does not lead to a folder that the server can see",
            explanation="The path is read inside the container.",
            fix="Set encoder_model_path to the encoder engine's folder, or leave it empty for a decoder-only model.",
            evidence=[backend.parameter("encoder_model_path")],
        )
    elif given and (path := given.text).endswith((".engine", ".json")):
        yield error(
            title=f"gpt_model_path is {path}, a file, where the engine's folder is needed",
            explanation="The backend looks for config.json and each rank's engine inside that path.",
            fix="Set gpt_model_path to the folder that holds that file.",
            evidence=[given],
            certainty=LIKELY,
        )
    elif subject.confirmed:
        yield error(
            title="gpt_model_path does not lead to an engine folder that the server can see",
            explanation="The backend found no config.json there: the path is unfilled, mistyped, or a host path that "
            "is not mounted in the container. It reports a path that does not exist as empty or not specified.",
            fix="Set gpt_model_path (engine_dir in fill_template.py) to the absolute path, inside the container, of "
            "the folder with config.json and the .engine files, and mount that folder.",
            evidence=[given or backend.entries.get("gpt_model_path")],
        )
