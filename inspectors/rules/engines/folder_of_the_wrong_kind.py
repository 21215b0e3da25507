"""A path names a Hugging Face model, a converted checkpoint or an engine, where another of the three is wanted.

All three have a config.json. The converter reads the first and writes the second, `trtllm-build` turns that into the
third, and Triton and run.py load only the third. The PyTorch back end, the default from 1.0, loads the first.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.examples.common import model_config, pbtxt
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.engines import CONFIG_KEY_ABSENT, FILE_ABSENT
from inspectors.facts.topics.engines import EngineSign, EngineTrait

_CONVERT = "python convert_checkpoint.py --model_dir ./hf --output_dir ./ckpt\n"
_BUILD = _CONVERT + "trtllm-build --checkpoint_dir ./ckpt --output_dir ./out\n"
_FIXES = {
    "an engine": "Build the engine with trtllm-build (after convert_checkpoint.py), and point {} at its --output_dir.",
    "a converted checkpoint": "Run the model's convert_checkpoint.py (or quantize.py) first, and point {} at its "
    "--output_dir.",
    "a Hugging Face model": "Serve the Hugging Face folder itself. To serve an engine, add --backend trt (tensorrt in "
    "later releases) and --tokenizer.",
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_BUILD + pbtxt(gpt_model_path="ckpt/"), expect="gpt_model_path (ckpt/) holds a converted checkpoint"),
        Example(_BUILD + "python run.py --engine_dir ./hf", expect="--engine_dir (./hf) holds a Hugging Face model"),
        Example(
            _BUILD + "pip install tensorrt_llm==1.0.0\ntrtllm-serve ./out --port 80",
            expect="The served path (./out) holds an engine",
        ),
        Example(
            {"hf/config.json": model_config(), "build.sh": "trtllm-build --checkpoint_dir ./hf --output_dir out"},
            expect="--checkpoint_dir (./hf) holds a Hugging Face model",
        ),
        Example(
            "trtllm-build --checkpoint_dir Qwen3-8B\nKeyError: 'architecture'",
            expect="--checkpoint_dir holds a Hugging Face model",
        ),
        Example(
            _BUILD + pbtxt(gpt_model_path="out") + "python run.py --engine_dir ./out --tokenizer_dir ./hf", expect=None
        ),
        Example(
            {"models/llama/config.json": model_config(), "config.pbtxt": pbtxt(gpt_model_path="/engines/llama")},
            expect=None,
        ),
        Example("vllm serve a/b --port 80\nKeyError: 'architecture'", expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/6360"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := fault(subject, EngineSign.WRONG_FOLDER)):
        return
    setting, wanted = found.detail("setting") or "--checkpoint_dir", found.detail("wanted") or "a converted checkpoint"
    if not found.detail("setting") and not subject.has(EngineTrait.NEEDS_CONVERSION):
        return
    logged = subject.symptoms(CONFIG_KEY_ABSENT, FILE_ABSENT)
    where = f"{setting} ({path})" if (path := found.detail("path")) else setting
    yield error(
        certainty=CERTAIN if logged or found.logged else LIKELY,
        title=f"{where} holds {found.detail('holds') or 'a Hugging Face model'}, where {wanted} is wanted",
        explanation="A Hugging Face model, a converted checkpoint and a built engine each have their own kind of "
        "config.json, and none can stand in for another.",
        fix=_FIXES[wanted].format(setting),
        evidence=[*logged, *found.seen],
    )
