"""Builds the `docker run` commands, Compose files and pods of the rules' examples."""

VLLM = "vllm/vllm-openai:v0.10.2"


def docker_run(options: str = "--gpus all", arguments: str = "--model org/model", image: str = VLLM) -> str:
    return f"docker run {options} {image} {arguments}\n"


def compose(*entries: str, image: str = VLLM) -> str:
    return "services:\n  llm:\n" + "".join(f"    {entry}\n" for entry in (f"image: {image}", *entries))


def pod(*entries: str, arguments: str = "--model, org/model", gpus: int = 1, image: str = VLLM) -> str:
    own = (f"image: {image}", f"args: [{arguments}]", f"resources: {{limits: {{nvidia.com/gpu: {gpus}}}}}", *entries)
    head = "apiVersion: v1\nkind: Pod\nmetadata: {name: llm}\nspec:\n  containers:\n    - name: llm\n"
    return head + "".join(f"      {entry}\n" for entry in own)
