"""The commands that export and build an engine."""

import shlex

from inspectors.calculators.job import Job
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.runtimes.edge_llm.defaults import version
from inspectors.runtimes.launching import command, several

_FORMATS = {"awq": "int4_awq", "int4": "int4_awq", "none": None}


def launch(job: Job, model: str) -> str:
    facts, lines = job.facts, []
    has_new_tools = version(facts) >= (0, 8, 0)
    asked = facts.get(Key.QUANTIZATION, Standing.CHOSEN)
    weights = _FORMATS.get(str(asked), str(asked)) if asked else None
    cache = "fp8" if job.kv_dtype == "fp8" else None
    if weights or cache:
        options = [("--model_dir", model), ("--output_dir", "quantized"), ("--quantization", weights)]
        tool = "tensorrt-edgellm-quantize llm" if has_new_tools else "tensorrt-edgellm-quantize-llm"
        lines.append(command(tool, options, [("--kv_cache_quantization", cache)]))
        model = "quantized"
    if has_new_tools:
        lines.append(
            command(f"tensorrt-edgellm-export {shlex.quote(model)} onnx", [("--tp-size", several(job.layout.tp))])
        )
    else:
        export = [("--model_dir", model), ("--output_dir", "onnx"), ("--fp8_kv_cache", bool(cache))]
        lines.append(command("tensorrt-edgellm-export-llm", export))
    limits = {
        "--maxBatchSize": Key.MAX_BATCH_SIZE,
        "--maxInputLen": Key.MAX_INPUT_LEN,
        "--maxKVCacheCapacity": Key.MAX_SEQ_LEN,
    }
    folders = [("--onnxDir", "onnx/llm" if has_new_tools else "onnx"), ("--engineDir", "engine")]
    lines.append(command("llm_build", folders, [(flag, facts.count(key)) for flag, key in limits.items()]))
    return "\n".join(lines)
