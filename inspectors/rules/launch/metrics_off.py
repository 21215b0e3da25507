"""The server will publish no metrics.

SGLang serves `/metrics` only with `--enable-metrics`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import CERTAIN, INFO, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.launch import LaunchTrait

_START = "python -m sglang.launch_server --model org/model"


@rule(Scope.ENGINE, fires=[_START], silent=[_START + " --enable-metrics", "vllm serve org/model --port 8000"])
def check(subject: Subject) -> Iterator[Alarm]:
    launch = subject.facts.get(Key.SETTINGS_FILE)
    flag = subject.settings.get("enable_metrics", Origin.LAUNCH, Origin.LOGGED)
    if launch and not (flag and flag.flag) and subject.has(LaunchTrait.METRICS_NEED_A_FLAG):
        yield Alarm(
            INFO,
            CERTAIN,
            "Metrics are off, so /metrics is not served",
            "Neither Prometheus nor the Servers page can then show KV cache use, the queue or latency.",
            "Add --enable-metrics.",
            [launch],
            subject.add("--enable-metrics"),
        )
