"""What the examples of the rules on features and adapters cannot show."""

import pytest

from inspectors.diagnosis.examples.features import adapter, built, request, served, vllm
from tests.helpers import report_of, rule_ids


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
