"""The command line's grammar."""

import argparse
from typing import NoReturn

from inspectors import __version__
from inspectors.facts.errors import InputError

COMMANDS = ("ui", "check", "kv", "shard", "gpu", "rules")

_SOURCE = (
    "a file, a folder, a named pipe, - for standard input, or a Triton server (http://host:8000, grpc://host:8001)"
)
_SETTINGS = {
    "--runtime": "tensorrt-llm (the default), edge-llm, fastdeploy, vllm or sglang",
    "--runtime-version": "decides the defaults, such as the block size",
    "--backend": "engine or pytorch",
    "--tp": "tensor-parallel size",
    "--pp": "pipeline-parallel size",
    "--kv-dtype": "auto, float16, bfloat16, float32, fp8 or int8",
    "--block-size": "tokens in one KV block",
    "--max-len": "longest sequence, in tokens",
    "--max-seqs": "largest batch",
    "--max-batched-tokens": "tokens in one step",
    "--max-kv-tokens": "cap on the tokens in the KV pool",
    "--quantization": "of the weights; it does not change the KV cache",
    "--fraction": "share of the free memory that the KV pool takes",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= 3600:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds from 0 to 3600")


def _port(text: str) -> int:
    if not (text.isdecimal() and len(text) < 6 and 0 < int(text) < 65536):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 1 to 65535")
    return int(text)


def _parsers() -> tuple[_Parser, dict[str, _Parser]]:
    top = _Parser(
        prog="servescope",
        description="Find out why an LLM server fails, and where its GPU memory goes. With no command, ui is run.",
        epilog="Exit status: 0 clean, 1 a finding at the failing level, 2 wrong usage or an unreadable source.",
    )
    top.add_argument("--version", action="version", version=f"servescope {__version__}")
    add = top.add_subparsers(title="commands", metavar="COMMAND").add_parser
    summaries = {
        "ui": "open the dashboard",
        "check": "name what is wrong with a deployment",
        "kv": "the KV block budget, with its arithmetic",
        "shard": "what each rank holds, or why the layout fails",
        "gpu": "this machine's GPUs, and who holds their memory",
        "rules": "list the rules, or explain one",
    }
    parsers = {name: add(name, help=text, description=text, allow_abbrev=False) for name, text in summaries.items()}

    for name in ("ui", "check"):
        parsers[name].add_argument("sources", nargs="*", metavar="SOURCE", help=_SOURCE)
        parsers[name].add_argument(
            "--metrics", action="append", metavar="URL", help="the metrics page of the server before it"
        )
    parsers["ui"].add_argument("--host", default="127.0.0.1", help="any but a loopback address requires a token")
    parsers["ui"].add_argument("--port", type=_port, help="default: 8501, or the next free one")
    parsers["ui"].add_argument("--no-browser", action="store_true", help="print the address and do not open it")
    parsers["ui"].add_argument("--require-token", action="store_true", help="require a token on loopback too")
    parsers["check"].add_argument("--gpu", action="store_true", help="add this machine's GPUs")
    parsers["check"].add_argument("--fail-on", choices=("error", "warning"), default="error", help="default: error")
    for name in ("ui", "check", "gpu"):
        parsers[name].add_argument(
            "--timeout", type=_seconds, default=3.0, metavar="SECONDS", help="for a server or NVML (3)"
        )

    for name in ("kv", "shard"):
        parsers[name].add_argument(
            "model", metavar="MODEL", help="a config file, a model or engine folder, or a known name"
        )
        settings = parsers[name].add_argument_group(
            "settings", "What is not given comes from MODEL, then from the defaults."
        )
        for flag, text in _SETTINGS.items():
            settings.add_argument(flag, metavar="X", help=text)
        settings.add_argument(
            "--set", action="append", default=[], metavar="KEY=VALUE", help="in the runtime's own spelling"
        )
    memory = parsers["kv"].add_argument_group("memory, per GPU").add_mutually_exclusive_group()
    memory.add_argument("--free-memory", metavar="SIZE", help="free once the model is loaded, such as 20.21GiB")
    memory.add_argument("--kv-memory", metavar="SIZE", help="what the runtime printed for its KV pool")

    parsers["rules"].add_argument("rule", nargs="?", metavar="ID")
    for name in COMMANDS[1:]:
        parsers[name].add_argument("--json", action="store_true", help="print one JSON object")
    return top, parsers


def parse_arguments(words: list[str]) -> argparse.Namespace:
    top, parsers = _parsers()
    if words[:1] in (["-h"], ["--help"], ["--version"]):
        top.parse_args(words[:1])
    command, words = (words[0], words[1:]) if words and words[0] in COMMANDS else ("ui", words)
    arguments = parsers[command].parse_intermixed_args(words)
    arguments.command = command
    if command in ("ui", "check"):
        arguments.metrics = _metrics_by_server(words, arguments.sources, arguments.metrics or [])
    if command == "check" and not (arguments.sources or arguments.gpu):
        parsers[command].error("name a SOURCE, or add --gpu")
    return arguments


def _metrics_by_server(words: list[str], sources: list[str], pages: list[str]) -> dict[str, str]:
    """Each --metrics belongs to the server that was named last before it."""
    remaining, found = iter(pages), {}
    server: str | None = None
    for before, word in zip(["", *words], words, strict=False):
        if word.partition("=")[0] == "--metrics":
            if server is None:
                raise InputError("--metrics goes after the server that it belongs to")
            found[server] = next(remaining, "")
        elif before != "--metrics" and word in sources and "://" in word:
            server = word
    return found
