"""Configs and log lines for these rules' examples."""

from inspectors.diagnosis.examples.common import triton_log


def tensor(name: str, kind: str = "FP32", dims: str = "4", extra: str = "") -> str:
    return f'{{ name: "{name}" data_type: TYPE_{kind} dims: [ {dims} ] {extra}}}'


def config(
    name: str = "ranker", extra: str = "", *, backend: str = "python", batch: int = 8, takes: str = "", gives: str = ""
) -> dict[str, str]:
    """A model that turns X into Y."""
    tensors = f"input [ {takes or tensor('X')} ]\noutput [ {gives or tensor('Y')} ]"
    return {
        f"models/{name}/config.pbtxt": (
            f'name: "{name}"\nbackend: "{backend}"\nmax_batch_size: {batch}\n{tensors}\n{extra}\n'
        )
    }


def step(model: str = "ranker", takes: str = "X=in", gives: str = "Y=out", version: str = "model_version: -1") -> str:
    maps = "".join(
        f'    {side}_map {{ key: "{link.partition("=")[0]}" value: "{link.partition("=")[2]}" }}\n'
        for side, links in (("input", takes), ("output", gives))
        for link in links.split()
    )
    return f'  step {{\n    model_name: "{model}"\n    {version}\n{maps}  }}\n'


def ensemble(*steps: str, batch: int = 8, extra: str = "") -> dict[str, str]:
    """It turns `in` into `out`."""
    head = f'name: "chain"\nplatform: "ensemble"\nmax_batch_size: {batch}\ninput {tensor("in")}\noutput {tensor("out")}'
    return {"models/chain/config.pbtxt": f"{head}\n{extra}\nensemble_scheduling {{\n{''.join(steps) or step()}}}\n"}


def refusal(reason: str, model: str = "ranker") -> str:
    return triton_log(f"failed to load '{model}' version 1: {reason}")


def request(*inputs: str, model: str = "ranker") -> dict[str, str]:
    return {"ask.sh": f"curl localhost:8000/v2/models/{model}/infer -d '{{\"inputs\": [{', '.join(inputs)}]}}'\n"}


def sent(name: str = "X", kind: str = "FP32", shape: str = "1, 4", values: int = 4) -> str:
    return f'{{"name": "{name}", "datatype": "{kind}", "shape": [{shape}], "data": {[1] * values}}}'


def client_error(message: str) -> str:
    return f"tritonclient.utils.InferenceServerException: {message}\n"
