import json

import pytest
import yaml

from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.containers import pod
from inspectors.diagnosis.examples.requests import answer, serve
from tests.helpers import report_of, rule_ids

TOO_LONG = (
    "ValueError: The model's max seq len (32768) is larger than the maximum number of tokens that can be stored in "
    "KV cache (7344).\n"
)


def added(finding):
    return [line[1:] for line in finding.patch.splitlines()[2:] if line.startswith("+")]


@pytest.mark.parametrize(
    ("launch", "patched"),
    [
        ("vllm serve org/m", "vllm serve org/m --max-model-len 7300"),
        ("vllm serve org/m > org/m 2>&1 &", "vllm serve org/m --max-model-len 7300 > org/m 2>&1 &"),
        ('M=org/m\nvllm serve "$M" # start', 'vllm serve "$M" --max-model-len 7300 # start'),
        ("cd $HOME && vllm serve org/m", "cd $HOME && vllm serve org/m --max-model-len 7300"),
        ("vllm serve org/m -tp=2", "vllm serve org/m --max-model-len 7300 -tp=2"),
        ('from vllm import LLM\nllm = LLM("org/m")', 'llm = LLM("org/m", max_model_len=7300)'),
    ],
)
def test_a_launch_without_long_flags_gets_its_patch(launch, patched):
    (finding,) = report_of(launch + "\n", TOO_LONG).findings
    assert added(finding) == [patched]


def test_a_tool_parser_is_added_with_the_flag_that_turns_it_on():
    (finding,) = report_of("vllm serve org/m\n", answer('<tool_call>\n{"name": "f"}\n</tool_call>')).findings
    assert added(finding) == ["vllm serve org/m --enable-auto-tool-choice --tool-call-parser hermes"]


def test_a_startup_probe_makes_the_check_of_the_liveness_probe():
    manifest = pod("livenessProbe:", "  httpGet:", "    path: /v1/models", "    port: 8000", "  periodSeconds: 5")
    (finding,) = report_of(manifest).findings
    assert yaml.safe_load("\n".join(added(finding))) == {
        "startupProbe": {"httpGet": {"path": "/v1/models", "port": 8000}, "periodSeconds": 10, "failureThreshold": 180}
    }


@pytest.mark.parametrize("rank", [64, 64.0, "64"])
def test_an_adapters_rank_is_read_however_it_is_written(rank):
    files = {"go.sh": serve("--enable-lora"), "a/adapter_config.json": json.dumps({"peft_type": "LORA", "r": rank})}
    (finding,) = report_of(files=files).findings
    assert "has rank 64," in finding.title


def test_garbage_confirms_the_overflow_that_the_config_predicts():
    (finding,) = report_of(model_config(model_type="gemma3_text"), serve("--dtype half"), answer("!" * 40)).findings
    assert finding.rule == "model-overflows-float16"
    assert any("!!!!" in each.text for each in finding.evidence)


@pytest.mark.parametrize("error", ["2: out of memory", "101: invalid device ordinal"])
def test_a_failure_to_list_the_gpus_is_not_blamed_on_the_servers_settings(error):
    report = report_of(serve(), f"RuntimeError: Unexpected error from cudaGetDeviceCount(). Error {error}\n")
    assert rule_ids(report) == ["cuda-cannot-list-gpus"]
