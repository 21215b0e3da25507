"""How long the calculators and a usual check take from the command line, as ratios in one run.

Run it as `python -m benchmarks.startup`. The commands take turns, so that a busy machine slows them all alike, and
each figure is a median. Bytecode is compiled first, as an installation does.
"""

import compileall
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import inspectors

ROUNDS = 31
SERVESCOPE = str(Path(sys.executable).with_name("servescope"))
BASELINE, KV = "python -c pass", "kv Qwen3-32B --runtime vllm --gpu H100"
WORKLOAD = "--gpu H100 --gpus 64 --max-len 32768 --max-seqs 64"
MAX_RATIOS = {"--help": 5, "kv": 25, "plan": 2, "check": 40}
COMPOSE = """\
services:
  llm:
    image: vllm/vllm-openai:v0.10.2
    ipc: host
    gpus: all
    command: --model Qwen/Qwen3-32B --tensor-parallel-size 2 --max-model-len 32768
"""


def seconds(command, folder):
    began = time.perf_counter()
    assert subprocess.run(command, stdout=subprocess.DEVNULL, cwd=folder).returncode in (0, 1), command
    return time.perf_counter() - began


def main():
    package = Path(inspectors.__file__).parent
    compileall.compile_dir(package, quiet=1)
    questions = [
        "--help",
        KV,
        f"{KV} --json",
        "kv Qwen2-7B --runtime-version 0.13.0 --free-memory 20.58GiB",
        "kv model.json --runtime sglang --gpu H200",
        *(f"plan DeepSeek-V3 --runtime {name} {WORKLOAD}" for name in ("vllm", "sglang", "tensorrt-llm", "fastdeploy")),
        "check failed-start",
        "check compose.yaml model.json",
    ]
    commands = {BASELINE: [sys.executable, "-c", "pass"]} | {text: [SERVESCOPE, *text.split()] for text in questions}
    times = {name: [] for name in commands}
    with tempfile.TemporaryDirectory() as folder:
        config = json.loads((package / "readers/models/models.json").read_text())["Gemma-4-26B-A4B"]["config"]
        Path(folder, "model.json").write_text(json.dumps(config, indent=2))
        Path(folder, "compose.yaml").write_text(COMPOSE)
        shutil.copytree(package.parent / "assets/samples/failed-start", Path(folder, "failed-start"))
        for _ in range(ROUNDS):
            for name, command in commands.items():
                times[name].append(seconds(command, folder))

    medians = {name: statistics.median(values) for name, values in times.items()}
    slow = False
    for name in questions:
        other = KV if name.startswith("plan") else BASELINE
        limit = MAX_RATIOS[name.split()[0]]
        ratio = medians[name] / medians[other]
        slow |= ratio > limit
        print(f"{ratio:5.2f} × {'kv' if other == KV else other} (at most {limit})   servescope {name}")
    return int(slow)


if __name__ == "__main__":
    sys.exit(main())
