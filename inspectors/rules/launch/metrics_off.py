"""The server will publish no metrics.

SGLang serves `/metrics` only with `--enable-metrics`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import Example, Problem, Subject, info, rule
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin

_START = "python -m sglang.launch_server --model org/model"


@rule(
    runtimes=["sglang"],
    examples=[
        Example(_START, expect="Metrics are off, so /metrics is not served"),
        Example(_START + " --enable-metrics", expect=None),
        Example("vllm serve org/model --port 8000", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    launch = subject.facts.get(Key.SETTINGS_FILE)
    flag = subject.settings.get("enable_metrics", Origin.LAUNCH, Origin.LOGGED)
    if launch and not (flag and flag.flag):
        yield info(
            title="Metrics are off, so /metrics is not served",
            explanation="Neither Prometheus nor the Servers page can then show KV cache use, the queue or latency.",
            fix="Add --enable-metrics.",
            evidence=[launch],
            patch=subject.add("--enable-metrics"),
        )
