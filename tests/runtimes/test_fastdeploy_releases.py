"""What FastDeploy's releases refuse and ignore."""

import pytest

from inspectors.diagnosis.examples.requests import chat
from tests.helpers import report_of, rule_ids


def serve(version, flags):
    return f"pip install fastdeploy-gpu=={version}\nfastdeploy serve --model org/model --max-model-len 4096 {flags}\n"


@pytest.mark.parametrize(("max_tokens", "refused"), [(4095, False), (4096, True)])
def test_the_output_is_shortened_to_what_the_prompt_leaves(max_tokens, refused):
    report = report_of(serve("2.6.0", "") + chat(content="word " * 300, max_tokens=max_tokens))
    assert ("max-tokens-above-context" in rule_ids(report)) is refused


@pytest.mark.parametrize(
    ("version", "backend", "ignored"), [("2.3.0", "off", True), ("2.3.0", "xgrammar", False), ("2.4.0", "auto", True)]
)
def test_guided_decoding_brings_the_cache_ratio_back_up_to_2_3(version, backend, ignored):
    report = report_of(serve(version, f"--kv-cache-ratio 0.7 --guided-decoding-backend {backend}"))
    assert any("--kv-cache-ratio" in finding.title for finding in report.findings) is ignored
