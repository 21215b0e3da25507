import shutil
import subprocess

import pytest

TOOLS = {"patch": ["patch", "-p0", "--fuzz=0", "--batch"], "git": ["git", "apply"]}
BAD_LAUNCH = "vllm serve org/model --gpu-memory-utilization 90\n"


def apply(tool, patch, folder):
    if not shutil.which(tool):
        pytest.skip(f"{tool} applies the patch, and is not installed")
    done = subprocess.run(TOOLS[tool], input=patch.encode(), cwd=folder, capture_output=True)
    assert done.returncode == 0 and b"offset" not in done.stdout, (patch, done.stdout, done.stderr)


def finding_of(report, rule):
    return next(finding for finding in report.findings if finding.rule == rule)


def added(finding):
    return [line[1:] for line in finding.patch.splitlines() if line[:1] == "+" and line[:4] != "+++ "]


def compose(*commands, version="0.11.0"):
    service = "  s{}:\n    image: vllm/vllm-openai:v{}\n    gpus: all\n    command: --model org/model {}\n"
    return "services:\n" + "".join(service.format(number, version, each) for number, each in enumerate(commands))
