"""Short builders for the examples of the rules on features, parameters and adapters."""

import json

from inspectors.diagnosis.examples.common import engine, pbtxt, trt_log


def built(version: str = "0.16.0", *, plugins: dict[str, object] | None = None, **limits: object) -> str:
    """An engine's config.json, with more entries in its build_config."""
    config = json.loads(engine(version))
    config["build_config"] |= limits
    config["build_config"]["plugin_config"] |= plugins or {}
    return json.dumps(config, indent=1) + "\n"


def served(backend: str = "tensorrtllm", *, extra: str = "", **parameters: object) -> str:
    return pbtxt(backend, extra=extra, **{"gpt_model_type": "inflight_fused_batching", **parameters})


def python_model(name: str, extra: str = "", **parameters: object) -> str:
    return pbtxt("python", extra=extra, **parameters).replace("tensorrt_llm", name, 1)


def request(**fields: object) -> str:
    return json.dumps({"text_input": "Hi", **fields}) + "\n"


def chat(**fields: object) -> str:
    return json.dumps({"messages": [{"role": "user", "content": "Hi"}], **fields}) + "\n"


def vllm(flags: str, version: str = "0.17.0", model: str = "org/model") -> str:
    return f"pip install vllm=={version}\nvllm serve {model} {flags}\n"


def sglang(flags: str, version: str = "0.5.5") -> str:
    return f"pip install sglang=={version}\npython -m sglang.launch_server --model-path org/model {flags}\n"


def fastdeploy(flags: str = "") -> str:
    return f"python -m fastdeploy.entrypoints.openai.api_server --model org/model {flags}\n"


def failed(message: str) -> str:
    return trt_log(f"Assertion failed: {message}", level="ERROR")


def adapter(**more: object) -> str:
    return json.dumps({"peft_type": "LORA", "r": 16, "target_modules": ["q_proj", "v_proj"], **more}, indent=1) + "\n"
