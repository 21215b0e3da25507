"""A load test's command, as the request that it will send."""

from collections.abc import Iterator

from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.requests import Api, Request
from inspectors.formats.flatten import command_settings
from inspectors.formats.shell import find_commands
from inspectors.formats.text import Text
from inspectors.runtimes.reading import Kind, Reading

_PROGRAMS = (
    *("vllm", "benchmark_serving.py", "sglang.bench_serving", "tensorrt_llm.serve.scripts.benchmark_serving"),
    *("genai-perf", "aiperf"),
)
_LENGTHS = {
    "prompt_tokens": "random_input_len random_input synthetic_input_tokens_mean isl",
    "max_tokens": "random_output_len random_output output_tokens_mean osl",
}


def read_load_tests(text: Text) -> Iterator[Reading]:
    for command in find_commands(text, _PROGRAMS):
        flags = Settings(command_settings(command, Origin.REQUEST))
        given = {field: flags.get(names, Origin.REQUEST) for field, names in _LENGTHS.items()}
        fields = {field: flag._replace(value=flag.whole) for field, flag in given.items() if flag and flag.whole}
        if prompt := fields.get("prompt_tokens"):
            request = Request(Api.COMPLETION, fields, "", "", (), (), prompt.evidence, whole=False)
            yield Reading(text.name, Kind.REQUEST, records=[request])
