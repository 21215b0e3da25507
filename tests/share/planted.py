"""Invented private values: by kind, a line that gives each away, and the part of it that must not survive."""

import json

from inspectors.diagnosis.examples.common import engine, pbtxt

# Put together here, so that no scanner takes this file for a leak.
HF, NV, SK, GH, AWS = "hf" + "_", "nvapi" + "-", "sk" + "-", "ghp" + "_", "AK" + "IA"
UUID = "5d1c9e2a-77b3-4c58-9f01-3e6a8b42d7c9"

PLANTED = {
    "hub token": ("using {}", HF + "QzXwVuTsRqPoNmLkJiHgFeDcBa0123"),
    "ngc key": ("key {}", NV + "Zq8Xw7Vu6Ts5Rq4Po3Nm2"),
    "openai key": ("key {}", SK + "proj-Lm4Kn5Jo6Ip7Hq8Gr9"),
    "github token": ("with {}", GH + "A1b2C3d4E5f6G7h8I9j0K1l2"),
    "gitlab token": ("with {}", "glpat" + "-Yx9Wv8Ut7Sr6Qp5On4"),
    "slack token": ("with {}", "xoxb" + "-1234-5678-QwErTyUiOp"),
    "aws key id": ("as {}", AWS + "QWERTYUIOP123456"),
    "aws session id": ("as {}", "AS" + "IAQWERTYUIOP654321"),
    "aws secret": ("AWS_SECRET_ACCESS_KEY={}", "wJq/K7mDe+bPxRfiCYzz9Lm"),
    "google key": ("with {}", "AI" + "zaSyD4f6G8h0J2k4L6m8N0p2Q4r6S8t0U2v4"),
    "alibaba key": ("with {}", "LT" + "AI5tQwErTy7UiOpAs"),
    "azure key": ("AccountKey={};", "Zm9vYmFyYmF6cXV4MTIz"),
    "signed url": ("GET /m?X-Amz-Signature={}&a=1", "9f86d081884c7d659a2f"),
    "jwt": ("got {}", "ey" + "JhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.SflKxwRJSMeKKF2"),
    "private key": ("-----BEGIN RSA PRIVATE KEY----- {} -----END RSA PRIVATE KEY-----", "MIIEowIBAAKCAQEA7q"),
    "bearer header": ("Authorization: Bearer {}", "plum-tiger-4471"),
    "basic header": ("Authorization: Basic {}", "Ym9iOmh1bnRlcjI="),
    "key header": ("X-Api-Key: {}", "walnut-9981-river"),
    "cookie": ("Cookie: session={}", "c00kie77jar"),
    "api key flag": ("--api-key {}", "otter-lamp-2209"),
    "env password": ("DB_PASSWORD={}", "Tr0ub4dor-3x"),
    "env key": ("WANDB_KEY={}", "mangrove5521"),
    "env of no known name": ("LICENCE={}", "q8Zr2Lx7Vb4Nm9Kc1Pw6Yt3Hd"),
    "argument dict": ("args: {{'hf_token': '{}', 'port': 8000}}", "heron-drum-6630"),
    "namespace": ("Namespace(api_key=['{}'], port=8000)", "violet-oar-1187"),
    "url password": ("https://bob:{}@github.com/a/b", "gr4nite-sw4n"),
    "url user": ("ssh://{}@github.com/a/b", "wendeline"),
    "url token": ("https://github.com/a?token={}", "maple7730quartz"),
    "curl login": ("curl -u {} localhost", "ingrid:s3sam3"),
    "home folder": ("/home/{}/models", "ottoline"),
    "mac home": ("/Users/{}/models", "barnabas.k"),
    "windows home": (r"C:\Users\{}\models", "Philippa"),
    "cluster home": ("/lustre/users/{}/run", "zacharyq"),
    "user variable": ("USER={}", "leopoldine"),
    "prompt's user": ("{}@localhost:~$ ls", "cornelius"),
    "prompt's host": ("root@{}:/workspace# ls", "dgx-tangerine"),
    "nccl host": ("{}:123:456 [0] NCCL INFO Init", "hgx-okapi-07"),
    "mpi host": ("[{}:12345] PMIX ERROR", "slurm-ibex-3"),
    "host label": ("hostname={}", "pod-marmoset-0"),
    "rendezvous host": ("--master-addr {}", "head-quokka"),
    "proxy": ("https_proxy=http://{}:3128", "squid-gannet"),
    "domain": ("cannot resolve {}", "nfs.wombat-labs.example"),
    "cluster name": ("calling {}", "llm.team-axolotl.svc.cluster.local"),
    "cloud host": ("on {}", "ip-10-42-7-19"),
    "e-mail": ("by {}", "h.okonkwo@mail-tapir.example"),
    "ipv4": ("from {}:51234", "10.77.13.201"),
    "public ipv4": ("to {}", "203.0.113.58"),
    "ipv6": ("to [{}]:80", "2001:db8:85a3::8a2e:370"),
    "hardware address": ("ether {}", "3c:ec:ef:12:9a:b4"),
    "registry": ("pulling {}/llm/server:1.2", "registry.narwhal-corp.example"),
    "registry with a port": ("pulling {}:5000/llm/server:1.2", "harbor-lemur"),
    "cloud registry": ("pulling {}.dkr.ecr.us-east-1.amazonaws.com/llm:1", "123456789012"),
    "private ngc team": ("pulling nvcr.io/{}/llm:1", "x7kq2capybara"),
    "bucket": ("from s3://{}/weights", "pangolin-models"),
    "gpu uuid": ("on GPU-{}", UUID),
    "logged prompt": ("Received request: prompt: '{}', params", "Summarise the Zanzibar merger memo"),
    "chat message": ('{{"role": "user", "content": "{}"}}', "My diagnosis is periwinkle fever"),
    "chinese prompt": ('"text_input": "{}"', "请总结鲸鱼项目的机密报告"),
    "generated text": ("Generated text: '{}'", "The launch code is marzipan"),
    "token ids": ("prompt_token_ids: [{}]", "9906, 1917, 31373, 4088"),
}
LINES = [form.format(value) for form, value in PLANTED.values()]


def value(kind):
    return PLANTED[kind][1]


def _commented(mark="# "):
    return "".join(f"{mark}{line}\n" for line in LINES)


_ERRORS = "".join(f"ERROR 01-02 10:00:00 [core.py:1] ValueError: {line}\n" for line in LINES)
_BANNER = "INFO 01-02 10:00:00 [api_server.py:1] vLLM API server version 0.10.2\n"
_LAUNCH = "vllm serve Qwen/Qwen3-8B --host 0.0.0.0 "
_LAUNCH += f"--api-key {value('api key flag')} --download-dir /home/{value('home folder')}"
_NOTES = {f"NOTE_{number}": line for number, line in enumerate(LINES)}
_POD = {"name": "llm", "image": f"{value('registry')}/vllm/vllm-openai:v0.10.2", "args": ["--model", "a/b"]}

SOURCES = {
    "log": {"server.log": _BANNER + _ERRORS},
    "long log": {"server.log": _BANNER + _ERRORS + "filler\n" * 400_000 + _ERRORS},
    "docker's json log": {
        "c.log": "".join(json.dumps({"log": line + "\n"}) + "\n" for line in (_BANNER + _ERRORS).splitlines())
    },
    "paste": {"paste": "It fails. " + "\n".join(LINES) + f"\n```\n{_LAUNCH}\n```\n"},
    "script": {f"/home/{value('home folder')}/run.sh": _commented() + _LAUNCH + "\n"},
    "compose": {
        "compose.yaml": _commented()
        + f"services:\n  llm:\n    image: vllm/vllm-openai:v0.10.2\n    command: --model a/b\n"
        f"    environment:\n      DB_PASSWORD: {value('env password')}\n"
    },
    "manifest": {
        "pod.yaml": _commented()
        + f"kind: Pod\nmetadata:\n  name: llm\nspec:\n  nodeName: {value('host label')}\n  containers:\n"
        f"  - name: llm\n    image: vllm/vllm-openai:v0.10.2\n    args: [--model, a/b]\n"
        f"    env:\n    - name: WANDB_KEY\n      value: {value('env key')}\n"
    },
    "manifest as json": {
        "pod.json": json.dumps(
            {"kind": "Pod", "metadata": {"annotations": _NOTES}, "spec": {"containers": [_POD]}}, indent=1
        )
    },
    "dockerfile": {"Dockerfile": f"FROM vllm/vllm-openai:v0.10.2\n{_commented()}CMD {_LAUNCH}\n"},
    "python": {
        "run.py": f"{_commented()}from vllm import LLM\n"
        f"LLM('Qwen/Qwen3-8B', max_model_len=8).generate('{value('logged prompt')}')\n"
    },
    "config.pbtxt": {
        "repo/tensorrt_llm/config.pbtxt": _commented() + pbtxt(gpt_model_path=f"/home/{value('home folder')}/e")
    },
    "engine config": {
        f"{value('prompt' + chr(39) + 's host')}/config.json": json.dumps(
            json.loads(engine()) | {"notes": LINES}, ensure_ascii=False
        )
    },
    "request and reply": {
        "call.sh": f"""{_commented()}curl http://{value("proxy")}:8000/v1/chat/completions """
        f"""-d '{{"messages": [{LINES[-4]}]}}'\n""",
        "reply.json": json.dumps(
            {"choices": [{"message": {"content": f"{value('generated text')}. " * 40}, "finish_reason": "length"}]}
        ),
        "run.sh": _LAUNCH,
    },
}
