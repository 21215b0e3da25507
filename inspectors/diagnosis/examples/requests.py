"""Requests and responses for the rules' examples."""

import json

LAUNCH_SGLANG = "python -m sglang.launch_server --model-path org/model --port 30000\n"
TURN_TEMPLATE = "{% for m in messages %}<|start_header_id|>{{ m.role }}{{ m.content }}<|eot_id|>{% endfor %}"


def serve(flags: str = "", model: str = "org/model") -> str:
    return f"vllm serve {model} --port 8000 {flags}\n"


def line(**root: object) -> str:
    return json.dumps(root, ensure_ascii=False) + "\n"


def chat(*roles: str, content: object = "Hello", **more: object) -> str:
    return line(messages=[{"role": role, "content": content} for role in roles or ("user",)], **more)


def pictures(count: int, url: str = "https://example.com/a.png") -> str:
    return chat(content=[{"type": "image_url", "image_url": {"url": url}}] * count)


def curl(address: str, body: str, headers: str = "-H 'Content-Type: application/json'") -> str:
    return f"curl {address} {headers} -d '{body.strip()}'\n"


def answer(content: str | None, finish: str = "stop", tokens: int = 40, **message: object) -> str:
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
    return line(choices=[choice], usage={"prompt_tokens": 24, "completion_tokens": tokens})


def completion(text: str, finish: str = "stop", tokens: int = 40) -> str:
    return line(
        choices=[{"text": text, "finish_reason": finish}], usage={"prompt_tokens": 8, "completion_tokens": tokens}
    )


def tokenizer(end: str = "<|eot_id|>", template: str | None = TURN_TEMPLATE, **more: object) -> str:
    added = {"128001": {"content": "<|end_of_text|>"}, "128009": {"content": "<|eot_id|>"}}
    chat_template = {"chat_template": template} if template else {}
    return line(added_tokens_decoder=added, eos_token=end, tokenizer_class="Fast", **chat_template, **more)


def edge_engine(version: str = "0.6.0", head_dim: int = 128) -> str:
    limits = {"max_batch_size": 2, "max_input_len": 64, "max_kv_cache_capacity": 1024}
    return line(edgellm_version=version, num_hidden_layers=28, head_dim=head_dim, builder_config=limits)


def edge_requests(count: int = 1, content: object = "Hello", **top: object) -> str:
    return line(**top, requests=[{"messages": [{"role": "user", "content": content}]}] * count)
