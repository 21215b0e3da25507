"""The runtimes' tables of restrictions, row by row."""

import importlib
import shutil
import subprocess
from string import Formatter

import pytest

from inspectors.diagnosis.catalogue import catalogue
from inspectors.diagnosis.examples.features import adapter, built, request, served, vllm
from inspectors.runtimes import all_runtimes
from inspectors.runtimes.common.restrictions import Restriction
from inspectors.runtimes.topic import topics_of
from tests.helpers import report_of, rule_ids, write

TOPICS = ("features", "lora", "parameters")
BANNERS = {
    "tensorrt-llm": "[TensorRT-LLM] TensorRT-LLM version: 0.12.0\n",
    "vllm": "vLLM API server version 0.11.0\n",
    "sglang": "Load weight begin. avail mem=78.50 GB\n",
    "triton": "Triton Server Version 2.49.0\n",
    "edge-llm": "[10:00:00.000] [INFO] [llm_inference.cpp:1:main] Starting\n",
}
STAND_INS = {"": "7", "word": "thing", "text": "thing", "end": ""}


def rows():
    for runtime in all_runtimes():
        for topic in topics_of(runtime):
            folder = (runtime or "common").replace("-", "_")
            module = importlib.import_module(f"inspectors.runtimes.{folder}.topics.{topic}")
            tables = (table for table in vars(module).values() if isinstance(table, tuple))
            yield from ((runtime, row) for table in tables for row in table if isinstance(row, Restriction))


WORDINGS = [
    (runtime, row, says) for runtime, row in rows() for says in ((row.says,) if isinstance(row.says, str) else row.says)
]


def test_titles_tell_the_rows_apart():
    titles = [row.title for _, row in rows()]
    assert len(titles) == len(set(titles)) > 100


@pytest.mark.parametrize(("runtime", "row", "says"), WORDINGS, ids=[says[:50] for *_, says in WORDINGS])
def test_each_wording_alone_gives_its_row_first(runtime, row, says):
    parts = list(Formatter().parse(says))
    line = "".join(literal + ("" if name is None else STAND_INS[kind]) for literal, name, kind, _ in parts)
    prefix = "ValueError: " if row.severity == "error" else "WARNING "
    banner, beside = BANNERS[runtime] if row.shared else "", f"Initialization failed. {row.beside}\n" * bool(row.beside)
    finding = report_of(f"{banner}{beside}{prefix}{line}.\n").findings[0]
    assert finding.title == row.title.format_map({name: STAND_INS[kind] for _, name, kind, _ in parts if name})
    assert (finding.severity, finding.certainty) == (row.severity, row.certainty)
    assert len(finding.title + finding.explanation + finding.fix) < 700


@pytest.mark.parametrize("rule", [each for each in catalogue().values() if each.topic in TOPICS], ids=lambda r: r.id)
def test_each_patch_cures_its_example(rule, tmp_path):
    if not shutil.which("git"):
        pytest.skip("git applies the patch, and is not installed")
    for number, example in enumerate(rule.firing_inputs):
        files = example if isinstance(example, dict) else {"in.txt": example}
        before = report_of(files=files)
        finding = next(each for each in before.findings if each.rule == rule.id)
        if finding.patch:
            folder = write(tmp_path / str(number), files)
            command = ["git", "apply"]
            subprocess.run(command, input=finding.patch.encode(), cwd=folder, check=True)
            after = report_of(files={name: (folder / name).read_bytes() for name in files})
            assert rule.id not in rule_ids(after), finding.patch
            assert {each.rule for each in after.findings if each.severity == "error"} <= set(rule_ids(before))


def test_files_and_log_make_one_finding():
    log = "[TensorRT-LLM][ERROR] Runtime configured max beam width (4) must not exceed engine max beam width (1)\n"
    files = {"config.json": built(max_beam_width=1), "config.pbtxt": served(max_beam_width=4), "server.log": log}
    (finding,) = [each for each in report_of(files=files).findings if each.severity == "error"]
    assert {quote.source for quote in finding.evidence} == set(files)
    assert finding.certainty == "certain"


def test_a_good_start_refutes_a_fault_of_loading_and_not_one_of_a_request():
    started = "I0102 10:00:00.000001 7 http_server.cc:1] Started HTTPService at 0.0.0.0:8000\n"
    inputs = built(max_beam_width=1) + served(max_beam_width=2) + request(beam_width=4)
    found = rule_ids(report_of(inputs, started))
    assert "beam-width-above-engine" not in found
    assert "request-beam-width-refused" in found


def test_the_rank_limit_is_rounded_up_to_one_on_offer():
    (finding,) = report_of(adapter(r=48) + vllm("--enable-lora")).findings
    assert "--max-lora-rank to 64" in finding.fix


@pytest.mark.parametrize("odd", [None, -1, 1.5, "x" * 5000, "9" * 5000, "²", [[]], {"a": {}}, "{r}", True])
def test_odd_values_cost_nothing(odd):
    names = ("r", "target_modules", "modules_to_save", "base_model_name_or_path", "bias", "peft_type")
    report_of(adapter(**dict.fromkeys(names, odd)) + vllm("--enable-lora"))
    limits = dict.fromkeys(("max_draft_len", "max_prompt_embedding_table_size", "speculative_decoding_mode"), odd)
    lora = {"lora_target_modules": odd, "max_lora_rank": odd}
    report_of(
        built(plugins={"lora_plugin": "auto"}, lora_config=lora, **limits),
        served(**dict.fromkeys(("gpu_device_ids", "sink_token_length", "gpu_weights_percent", "decoding_mode"), odd)),
        request(**dict.fromkeys(("beam_width", "num_draft_tokens", "prompt_vocab_size"), odd)),
        adapter(),
    )


@pytest.mark.parametrize(
    ("first", "second", "rule"),
    [
        (
            "pydantic_core.ValidationError: 1 validation error for SpeculativeConfig",
            "  Value error, Target model vocab_size=152064. Draft model vocab_size=151936.",
            "draft-vocabulary-differs",
        ),
        (
            "pydantic_core.ValidationError: 1 validation error for LoRAConfig",
            "  Input should be 1, 8, 16, 32, 64, 128, 256, 320 or 512 [type=literal_error, input_value=48]",
            "rank-limit-not-offered",
        ),
        (
            "FileNotFoundError: [Errno 2] No such file or directory: '/adapters/a/adapter_config.json'",
            "ValueError: Loading lora a failed: No adapter found for /adapters/a",
            "adapter-not-found",
        ),
    ],
)
def test_an_earlier_line_of_the_same_error_is_folded(first, second, rule):
    assert rule_ids(report_of(f"{first}\n{second}\n")) == [rule]


@pytest.mark.parametrize(("gpu", "fires"), [("Tesla V100-SXM2-32GB", True), ("NVIDIA A100-SXM4-80GB", False)])
def test_the_prefix_kernel_is_foretold_to_fail_on_volta(gpu, fires):
    listing = f"GPU 0: {gpu} (UUID: GPU-00000000-0000-0000-0000-000000000000)\n"
    report = report_of(listing, vllm("--enable-prefix-caching --dtype half", "0.6.3"))
    assert ("features-exclude-each-other" in rule_ids(report)) == fires
