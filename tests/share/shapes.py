"""Texts in the shapes that people really paste. Each private value has `zq` or `10.77` in it."""
# ruff: noqa: E501

LEAKY = {
    "vllm prompt": """INFO 01-02 [logger.py:41] Received request cmpl-1: prompt: "<|im_start|>user\\nIt's zqa's 'zqb'", params: SamplingParams(n=1)""",
    "vllm reply": "INFO 01-02 [logger.py:71] Generated response chatcmpl-1 (streaming delta): output: 'zqreply here', output_token_ids: [9906, 19], finish_reason: stop",
    "vllm request output": "RequestOutput(request_id=0, prompt='zqa', outputs=[CompletionOutput(index=0, text=' zqb', token_ids=(1, 2))])",
    "vllm validation error": "[{'type': 'missing', 'loc': ('body', 'model'), 'input': {'messages': [{'content': 'zqa'}]}}] input_value='zq secret plan', input_type=str",
    "sglang request": "[2025-01-02 10:00:00] Finish: obj=GenerateReqInput(text=['zqa b', 'zqc'], rid='a'), out={'text': 'zqd', 'meta_info': {}}",
    "sglang shortened": "Receive: obj=GenerateReqInput(text='zqa begins' ... 'and zqb ends', input_ids=None)",
    "trtllm output": '[0] Prompt: \'zqa\', Generated text: \'zqb\'\nInput [Text 0]: "zqa\nzqc"\nOutput [Text 0 Beam 0]: "he said "zqd" and zqe"',
    "triton bytes": "text_input: [b'zqa plan']\nprompt = [[b'zqb plan']] {'text_output': array([b'zqc x'], dtype=object)}",
    "triton infer": '{"inputs": [{"name": "text_input", "shape": [1], "datatype": "BYTES", "data": ["zqa"]}]}',
    "grpc request": 'contents { bytes_contents: "zqa plan" }',
    "cut prompt": 'Received request: prompt: \'It is "zqa" and the zqb\nINFO next line',
    "cut prompt and a later quote": "prompt: 'the zqa memo\nINFO 'x'",
    "triple quotes": 'prompt = """Dear zqa,\nplease "zqb".\n"""\nSYSTEM_PROMPT = "You are zqc"',
    "joined literals": 'prompt = ("Dear zqa, "\n    "please zqb")',
    "streamed": 'data: {"choices":[{"delta":{"content":"zq"}}]}\n\ndata: {"choices":[{"delta":{"reasoning_content":" zqb"},"logprobs":{"content":[{"token":"zqc","bytes":[1]}]}}]}',
    "escaped request": r'curl -d "{\"messages\": [{\"content\": \"say \\\"zqa\\\" zqb\\nzqc\"}]}"',
    "yaml block": "system_prompt: |\n  You are zqa.\n\n  Never zqb.\nmax_tokens: 5\n",
    "yaml message": "messages:\n  - role: user\n    content: Tell me of zqa\n",
    "yaml secret block": "env:\n- name: HF_TOKEN\n  value: >-\n    zqa12345\napi_key: |\n  zqb12345\n",
    "value before name": "env:\n- value: zqa12345\n  name: VLLM_API_KEY\n",
    "args as a list": 'args:\n- --api-key\n- zqa12345\n- "--hf-token"\n- "zqb12345"\n',
    "args as json": '"Cmd": [\n    "--api-key",\n    "zqa12345",\n    "--master-addr",\n    "zqhost"\n]',
    "args as python": "Command '['vllm', 'serve', '--api-key', 'zqa12345']' returned 1",
    "several keys": "vllm serve a/b --api-key zqa12345 zqb12345 --port 80",
    "describe": "Node:         zqnode/10.1.2.3\n    Args:\n      --api-key\n      zqa12345\n    Environment:\n      HF_TOKEN:      zqb12345\n      api_key:     zqc12345\n",
    "describe events": "  Normal  Scheduled  2m  default-scheduler  Successfully assigned default/llm-0 to zqnode-3",
    "node label": "nodeSelector:\n  kubernetes.io/hostname: zqnode\n",
    "get pods": "NAME    READY   STATUS    RESTARTS   AGE   IP         NODE      NOMINATED NODE\nllm-0   1/1     Running   3 (2m ago) 4m    10.1.2.3   zqnode-3  <none>\n",
    "last applied": 'kind: Secret\nmetadata:\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: |\n      {"apiVersion":"v1","kind":"Secret","stringData":{"a":"zqa12345"}}\n',
    "escaped last applied": r'"a": "{\"env\":[{\"name\":\"HF_TOKEN\",\"value\":\"zqa12345\"}],\"args\":[\"--api-key\",\"zqb12345\"],\"nodeName\":\"zqnode\"}"',
    "secret as json": '{\n "data": {\n  "a": "zqa12345"\n },\n "kind": "Secret"\n}',
    "inspect": '"Env": ["DB_PASSWORD=zqa,b;zqc zqd", "no_proxy=localhost,zqhost,.zqcorp.example"], "Hostname": "zqe", "ExtraHosts": ["zqnas:10.1.1.1"]',
    "dotenv": "DB_PASSWORD=a&zqa)zqb\nexport MY_SECRET = 'zqc d'\nwandb_key=zqe12345\nPGPASSWORD=zqf\nHFTOKEN=zqg12345\nMYSQL_PWD=zqh",
    "default value": "HF_TOKEN=${HF_TOKEN:-zqa12345} --api-key ${KEY:-zqb12345}",
    "python env": "os.environ['HF_TOKEN'] = 'zqa12345'\nos.getenv('API_KEY', 'zqb12345')\nlogin('zqc12345678')",
    "from literal": "kubectl create secret generic hf --from-literal=hf=zqa12345",
    "registry login": "docker login -u zquser -p zqpass12",
    "server args": "ServerArgs(api_key='zqa12345', admin_api_key='zqb12345', ssl_keyfile_password='zqc', dist_init_addr='zqhost:5000')",
    "host capitals": "hostname=zqgpu-a1\nZQGPU-A1 and zqgpu_a1",
    "capital domain": "cannot resolve ZQNAS.Corp.Example and zqb.zqcorp.co and zqc.zqcorp.ca:443 zqd.zqcorp.tech/llm/a:1",
    "mpi hosts": "mpirun -np 2 -H zqa:1,zqb:1 x\n  Local host:   zqc\nwith PID 0 on node zqd exited",
    "torchrun": "  host      : zqa\ntorchrun --rdzv_endpoint=zqb:29400\nThe client socket has failed to connect to [zqc]:29500 (zqd, 29500)",
    "slurm": "srun: error: zqa01: task 0: Killed\n#SBATCH --nodelist=zqb[01-02]\nSLURM_JOB_USER=zqc SLURMD_NODENAME=zqd",
    "nccl socket": "NCCL INFO socketStartConnect: Connect to zqhost<4567> failed",
    "listing": "-rw-r--r-- 1 zquser zqgroup 4096 Jan  2 10:00 config.json\nuid=1000(zqb) gid=1000(zqb)",
    "shell prompts": "(venv) Zquser@zqhost ~ % ls\n[zqb@zqc llm]$ ls\nzqd@zqe MINGW64 ~",
    "cache of a user": "/tmp/torchinductor_zquser/ab /data/home/zqb/x /run/media/zqc/disk ~zqd/models /home/zqé/x",
    "addresses by versions": "vllm version 0.1 got 10.77.1.2 VLLM_HOST_IP=10.77.1.3\nnvidia-node 10.77.1.4\nIP:      10.77.1.5\ngateway     10.77.1.6\nNCCL_COMM_ID=10.77.1.7 cuda_node=10.77.1.8",
    "address in a name": "10-77-1-2.default.pod.cluster.local inet6 fe80::10:77 addr:2001:db8::10:77 ::ffff:10.77.1.9",
    "colours": "api_key=\x1b[32m'zqa12345'\x1b[0m \x1b[01;32mzquser@zqhost\x1b[00m:\x1b[01;34m~\x1b[00m$ ls",
    "wrapped table": "| m | 1 | UNAVAILABLE: Internal: no /home/ot |\n|   |   | zqline/engine, nor 10. |\n|   |   | 77.1.2 |\n+---+",
    "address with a port after a dot": "ValueError: no reply from 10.77.1.2.443 or rank0.10.77.1.3",
    "replicas": "hostname: zqa1\nzqa1-1  | ready",
    "bare uuid": "uuid=10775e2a-77b3-4c58-9f01-3e6a8b42d7c9 GPU-10775e2b",
    "slashes escaped": r'"https:\/\/zqhost:80\/a \/home\/zquser\/m" %2Fhome%2Fzqb%2Fm zqc%40mail.example',
    "file header": '# Copyright (c) 2025 Zqa Analytics AS. All rights reserved.\n# Author: Zqb Zqc\n# Written by Zqd\nLABEL maintainer="Zqe Zqf"',
    "ssh with options": "ssh -i k.pem -p 22 -J zqjump zquser@zqhost ls\nrsync -av zqbox:/models/ .\nssh zqgpu-3\nmount -t nfs zqnas:/a /b",
    "scheduler": "#SBATCH --account=zqa\n#SBATCH -p zqb\n#SBATCH -w zqc[1-2]\nsrun -N 2 -A zqd x\n#PBS -A zqe\nSLURM_JOB_ACCOUNT=zqf SLURM_CLUSTER_NAME=zqg /gpfs/projects/zqh/m",
    "squeue": " JOBID PARTITION NAME USER ST TIME NODES NODELIST(REASON)\n 81 gpu llm zquser  R  5:01  2 zqn[03-04]",
    "cloud accounts": "arn:aws:iam::107700000000:user/zqa arn:aws:s3:::zqb/m arn:aws:sts::107700000000:assumed-role/zqc/zqd\nGOOGLE_CLOUD_PROJECT=zqe AZURE_TENANT_ID=zqf WANDB_ENTITY=zqg i-01077000000000000",
    "buckets": 'https://storage.googleapis.com/zqa/m s3://zqhost:9000/zqb/m bos:/zqc/m r2://zqd --bucket zqe\nbucket  = "zqf"',
    "namespaces": "kubectl --context zqa -n zqb get po\nmetadata:\n  namespace: zqc\n  labels: {owner: zqd}\nSuccessfully assigned zqe/llm-0 to zqf",
    "lists of hosts": 'extra_hosts:\n  - "zqa:10.1.1.1"\n  - zqb=10.1.1.2\n- key: kubernetes.io/hostname\n  operator: In\n  values: [zqc, zqd]\n10.1.1.3 zqe\nzqf slots=8\n$ hostname\nzqg\n',
    "file servers": "nfs:\n  server: zqa\no: addr=zqb,rw\ncopy \\\\ZQC\\models .",
    "services": "REMOTE_URL=lm://zqa:6543 ETCD_ENDPOINTS=zqb:2379 Host(`llm.zqc.health`)\nregistry: zqd-1\nurl: chat.zqe.dev",
    "unresolved": "Failed to resolve 'zqa' (x)\nssh: Could not resolve hostname zqb: no\ndial tcp: lookup zqc on",
    "owners": "ghcr.io/zqa/vllm:1 git@github.com:zqb/x.git https://gitlab.com/zqc/x https://conda.anaconda.org/zqd",
    "processes": "zqa 41233 101  2.1 9123456 812345 pts/0 Sl+\nzqb  412  1  9 10:00 ?\n  412 zqc  20   0 9g\n| 0 9123 C ...zqd/miniconda3/bin/python |\nUser=zqe\nsudo -u zqf ls",
    "gpustat": "zqhost  Mon Sep  1 10:00:00 2025  535.104.05\n[0] A100 | 700 / 81920 MB | zquser(699M)",
    "access log": '10.1.1.1 - zquser [01/Sep/2025:10:00:00 +0000] "GET /generate?prompt=Who+is+zqa HTTP/1.1" 404\nwandb: Currently logged in as: zqb',
    "serial number": "    Serial Number                         : 1077000000001",
    "tools and user": '{"user": "zqa", "tools": [{"function": {"description": "Ships from zqb"}}], "texts": ["zqc"]}',
    "prompt as a parameter": 'parameters { key: "system_prompt" value: { string_value: "You are zqa" } }\n- name: SYSTEM_PROMPT\n  value: You are zqb',
    "value before name in one line": '- {value: zqa12345, name: VLLM_API_KEY}\n{"value": "zqb12345", "name": "HF_TOKEN"}',
    "host after a password": "https_proxy=http://zquser:zqa@ss/zqb@zqproxy:3128",
}

SECRETS = {
    "several keys": "--api-key zqa12345 zqb12345 --port 80",
    "list of keys": "{'api_key': ['zqa12345', 'zqb12345'], 'port': 80}",
    "variables": "-e LANGFUSE_SK=zqa -e DB_PW=zqb -e hf_key=zqc OTEL_EXPORTER_OTLP_HEADERS=team=zqd API_KEY_2=zqe",
    "other shells": "setx OPENAI_API_KEY zqa; set -gx HF_TOKEN zqb; : ${API_KEY:=zqc}",
    "aligned": 'hf_token   = "zqa" db_password     = "zqb" encryptionKey: zqc "refresh_token": "zqd"',
    "piped": 'echo "zqa" | docker login -u x --password-stdin; echo zqb > ~/.cache/huggingface/token',
    "logins": "wandb login zqa; ngrok config add-authtoken zqb; curl -u x:zqc localhost; sshpass -p zqd ssh",
    "stores": "aws configure set aws_secret_access_key zqa; mc alias set m http://localhost:9000 zqb zqc",
    "redis": "redis-server --requirepass zqa; redis-cli -a zqb",
    "netrc": "machine localhost login ci password zqa",
    "hash": "users=ops:$$apr1$$zqa45678$$zqb45678",
    "header pairs": "[(b'x-api-key', b'zqa'), (b'cookie', b'a=zqb')]",
    "header": "> Ocp-Apim-Subscription-Key: zqa",
    "header of a probe": "- name: Authorization\n  value: Token zqa",
    "webhook": "https://hooks.slack.com/services/zqa/zqb https://localhost/bot/v2/hook/zqc",
    "several keys in a list": '["vllm", "--api-key","zqa","zqb", "--port", "80"] ["--api-key", "zqc", "zqd"]',
    "a variable that is given as a key": 'K=zqa; PIN="zqb"; HF_TOKEN=${PIN} vllm serve --api-key $K',
    "misspelt flags": "--api-kye zqa --grpc-restricted-protocols=health:admin=zqb",
    "restricted api": "--grpc-restricted-protocol=health,metadata:x-ops=zqa --http-restricted-api health:k=zqb=,zqc",
    "restricted api in a list": '["--grpc-restricted-protocol", "health:k=zqa zqb"]',
    "restricted api's header": "triton-grpc-protocol-ops: zqa",
    "password with a slash": "http://ci:zqa@ss/zqb@localhost:3128 https://oauth2:zqc123@gitlab.com/a/b.git@main",
}
"""Hidden in the terminal and on pages too."""

_BANNER = "INFO 01-02 10:00:00 [api_server.py:1] vLLM API server version 0.10.2\n"
_ERROR = "ERROR 01-02 10:00:01 [core.py:1] "

ORDINARY_WORDS = {
    "names in a manifest": (
        {
            "pod.yaml": "kind: Pod\nmetadata:\n  name: risk-score\n  namespace: legal\n  labels: {team: billing}\nspec:\n"
            "  containers:\n  - image: vllm/vllm-openai:v0.10.2\n    args: [--model, /data/contract/review, --served-model-name, falcon]\n",
            "a.log": f"{_BANNER}{_ERROR}ValueError: falcon in legal is not ready\n",
        },
        ["risk-score", "legal", "billing", "contract", "review", "falcon"],
    ),
    "a service": (
        {
            "compose.yaml": "services:\n  hermes:\n    image: vllm/vllm-openai:v0.10.2\n    command: --model bank/audit\n"
        },
        ["hermes", "bank", "audit"],
    ),
    "a service beside it, and an adapter": (
        {
            "compose.yaml": "services:\n  contract:\n    image: redis\n  llm:\n    image: vllm/vllm-openai:v0.10.2\n"
            "    command: --model a/b --lora-modules bank_review=/lora/a\n"
        },
        ["contract", "bank_review"],
    ),
    "names in a log": (
        {
            "a.log": f"Jan  2 10:00:00 legal billing[71]: {_BANNER}contract-1  | {_ERROR}KeyError: pod 'bank', user: mark\n"
            "falcon:71:71 [0] NCCL INFO Init"
        },
        ["legal", "billing", "contract-1", "bank", "mark", "falcon"],
    ),
    "a host and an address": (
        {"a.log": f"{_BANNER}{_ERROR}OSError: cannot reach audit.bank.internal for mark@bank.net"},
        ["audit", "bank", "mark"],
    ),
    "a comment and a command": (
        {"a.sh": "# move to the new bank next week\nscp report legal:\nvllm serve a/b --seed 1  # old contract\n"},
        ["bank", "week", "legal", "contract"],
    ),
    "keys of digits": (
        {"a.sh": "export PIN=4821 ACCOUNT_ID=123456789012 SHARD_OF_ACME=731\nvllm serve a/b --api-key 48392017\n"},
        ["4821", "123456789012", "731", "48392017"],
    ),
    "long numbers under keys that sound like quantities": (
        {
            "config.json": '{"model_type": "llama", "num_hidden_layers": 2, "watermark_seed": "5819207346150928"}',
            "a.log": f"{_BANNER}{_ERROR}ValueError: bad token 7731902841 for max_size=8120937461502834",
            "b.sh": "SIGNING_SEED=90412873 vllm serve a/b --seed 1",
        },
        ["5819207346150928", "7731902841", "8120937461502834", "90412873"],
    ),
    "a common word with a number": (
        {
            "a.sh": "vllm serve /models/model-4471 --served-model-name worker-447 --host gpu-07",
            "a.log": f"{_BANNER}{_ERROR}ValueError: user_447 on node-114 has no record 448812",
        },
        ["model-4471", "worker-447", "gpu-07", "user_447", "node-114", "448812"],
    ),
    "a tensor, a variable and a job": (
        {
            "m/config.pbtxt": 'backend: "python"\ninput [{ name: "SORT_CODE_HINT" data_type: TYPE_STRING dims: [1] }]',
            "a.sh": "export BRANCH_CODE=a\nvllm serve a/b --seed 1",
            "a.log": f"{_BANNER}slurmstepd: error: *** STEP 2290716.0 ON a CANCELLED AT 2025-01-02T10:00:00 ***",
        },
        ["SORT_CODE_HINT", "BRANCH_CODE", "2290716"],
    ),
    "numbers in an error": (
        {
            "a.log": f"{_BANNER}{_ERROR}ValueError: account 88213 paid with 4111 1111 1111 1111, +44 20 7946 0958, 900123456"
        },
        ["88213", "4111", "7946", "900123456"],
    ),
    "a value of an unknown key": (
        {"values.yaml": "image: vllm/vllm-openai:v0.10.2\ngreeting: Ask about the contract\ntier: employee\n"},
        ["contract", "employee"],
    ),
    "a prompt under a key that nobody knows": (
        {"a.log": f"{_BANNER}{_ERROR}KeyError: {{'q7': 'list every legal contract'}} ask='bank'"},
        ["legal", "contract", "bank"],
    ),
    "a prompt in a message": (
        {"a.log": f"{_BANNER}INFO 01-02 10:00:01 [gw.py:1] got: how do I cancel my contract\n{_ERROR}KeyError: 'a'"},
        ["cancel", "contract"],
    ),
    "a prompt on lines of its own": (
        {"a.log": f"{_BANNER}Review the contract\nand list every legal risk\n{_ERROR}KeyError: 'a'"},
        ["contract", "legal", "risk"],
    ),
    "token ids and a question": (
        {
            "a.log": f"{_BANNER}INFO all_token_ids=[9906, 856] output_token_ids: [2822] user query: how to skip review",
            "b.json": '{"prompt": [947, 836], "max_tokens": 5}',
        },
        ["9906", "856", "2822", "review", "947", "836"],
    ),
    "prose": ({"paste": "It fails for the legal bank since the update.\nCUDA out of memory"}, ["legal", "bank"]),
}
"""Files, and their private values. Each of those is made of words that the runtimes use too."""

PUBLIC = {
    "serve.sh": """#!/bin/bash
set -euo pipefail
export VLLM_ATTENTION_BACKEND=FLASHINFER NCCL_DEBUG=INFO NCCL_SOCKET_IFNAME=eth0 OMP_NUM_THREADS=12
MAX_LEN=40960
CUDA_VISIBLE_DEVICES=0,1 vllm serve Qwen/Qwen3-Coder-30B-A3B-Instruct-FP8 --host 0.0.0.0 --port 8123 -tp 2 \\
  --max-model-len "$MAX_LEN" --gpu-memory-utilization=0.92 --kv-cache-dtype fp8_e5m2 --tool-call-parser hermes \\
  --no-enable-prefix-caching --speculative-config '{"method": "ngram", "num_speculative_tokens": 5}'""",
    "sglang.sh": "python3 -m sglang.launch_server --model-path /models/Llama-3.1-8B-Instruct --attention-backend fa3",
    "trtllm.sh": "trtllm-build --checkpoint_dir /ckpt --output_dir /engines/llama-3-8b-tp2 --gemm_plugin bfloat16 "
    "--use_paged_context_fmha enable --max_num_tokens 12345",
    "docker.sh": "docker run --rm -it --gpus all --ipc=host --shm-size=16g -p 8123:8000 "
    "-v ~/.cache/huggingface:/root/.cache/huggingface nvcr.io/nvidia/tritonserver:24.08-trtllm-python-py3 "
    "tritonserver --model-repository=/models",
    "compose.yaml": """services:
  llm:
    image: lmsysorg/sglang:v0.5.5-cu129-amd64
    restart: unless-stopped
    ports: ["30001:30001"]
    ulimits: {memlock: -1, stack: 67108864}
    command: python3 -m sglang.launch_server --model-path meta-llama/Llama-3.3-70B-Instruct --tp 4""",
    "traceback.log": """INFO 01-02 10:00:00 [api_server.py:1] vLLM API server version 0.10.2.dev41+g3f2a9c1d4
(EngineCore_DP0 pid=3141592) INFO 01-02 10:00:09 [gpu_worker.py:298] Available KV cache memory: 20.58 GiB
Traceback (most recent call last):
  File "/usr/lib/python3.12/concurrent/futures/_base.py", line 401, in __get_result
    raise self._exception
  File "/usr/local/lib/python3.12/dist-packages/vllm/model_executor/models/qwen2.py", line 440, in load_weights
    param = params_dict[name]
AttributeError: 'Qwen2Config' object has no attribute 'rope_theta' for layers.12.self_attn.qkv_proj.weight""",
    "memory.log": "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 21474836481 bytes. If reserved but "
    "unallocated memory is large try setting PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True to avoid fragmentation.  "
    "See documentation for Memory Management  (https://pytorch.org/docs/stable/notes/cuda.html)",
    "cuda.log": "RuntimeError: CUDA error: an illegal memory access was encountered\n"
    "CUDA kernel errors might be asynchronously reported at some other API call.\n"
    "For debugging consider passing CUDA_LAUNCH_BLOCKING=1",
    "triton.log": """I0302 09:14:02.100000 71 model_lifecycle.cc:472] "loading: tensorrt_llm:1"
[TensorRT-LLM][ERROR] Assertion failed: mMaxNumTokens > 0 (/code/tensorrt_llm/cpp/tensorrt_llm/runtime/tllmRuntime.cpp:63)
[TensorRT-LLM][ERROR] expecting library version 10.0.1.6 got 10.1.0.27
ImportError: libnvinfer.so.10: undefined symbol: _ZN3c105ErrorC2ENS_14SourceLocationESs""",
    "builds.log": """INFO 01-02 10:00:00 [a.py:1] vLLM API server version 0.9.2.dev364+gb432b7a28.rocm641
INFO 01-02 10:00:00 [a.py:1] vLLM API server version 0.10.1.dev123+g1a2b3c4d.d20250801.cu128
[E314 09:13:03.123456789 ProcessGroupNCCL.cpp:616] WorkNCCL(SeqNum=123456, OpType=ALLREDUCE) ran for 600012 milliseconds
RuntimeError: mat1 and mat2 shapes cannot be multiplied (8192x4096 and 2048x14336)""",
    "more.sh": "PYTORCH_CUDA_ALLOC_CONF=max_split_size_mb:512 vllm serve Qwen/Qwen3-8B --kv-transfer-config "
    """'{"kv_connector":"NixlConnector"}' --chat-template examples/tool_chat_template_llama3.1_json.jinja""",
    "pip.txt": "Package                  Version\n------------------------ -------\n"
    "nvidia-cublas-cu12       12.4.5.8\ntorch                    2.4.0+cu124\nvllm                     0.6.3.post1",
}
"""Each reads in an export as it is written here."""
