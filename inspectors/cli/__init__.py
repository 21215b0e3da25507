"""The `servescope` command."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout

from inspectors.cli.arguments import parse_arguments
from inspectors.cli.output import GuardedStream
from inspectors.facts.errors import InputError

USAGE_STATUS = 2
UNWRITTEN_STATUS = 2


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    stdout, stderr = GuardedStream(sys.stdout), GuardedStream(sys.stderr)
    with redirect_stdout(stdout), redirect_stderr(stderr):
        status = _run(words)
        stdout.flush()
        # A reader that leaves early, as `head` does, has had all that it wanted.
        if stdout.error and not isinstance(stdout.error, BrokenPipeError):
            cause = (stdout.error.strerror or str(stdout.error)).lower()
            print(f"servescope: standard output could not be written: {cause}", file=sys.stderr)
            status = status or UNWRITTEN_STATUS
        stderr.flush()
    if argv is None and words[:1] == ["gpu"]:
        os._exit(status)  # it holds nothing that needs closing, and a driver call that hangs must not hold it
    if argv is None:
        gc.freeze()  # spares the collection at exit
    return status


def _run(words: list[str]) -> int:
    try:
        arguments = parse_arguments(words)
        if arguments.command == "ui":
            from inspectors.cli.dashboard import launch

            return launch(arguments)
        gc.set_threshold(100_000)  # a short-lived process that mostly builds tables has little to collect
        from inspectors.cli.commands import COMMANDS

        return COMMANDS[arguments.command](arguments)
    except InputError as error:
        from inspectors.cli.console import defuse, print_json

        print(defuse(f"servescope: {error}"), file=sys.stderr)
        if "--json" in words:
            print_json(_refusal(words[0], str(error)))
        return USAGE_STATUS
    except SystemExit as stop:  # argparse raises it after --help and --version
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return 130


def _refusal(command: str, message: str) -> dict[str, object]:
    """The command's usual keys, all unknown, so that a script can read any answer the same way."""
    from inspectors.facts.report import Report
    from inspectors.facts.results.budget import KvBudget
    from inspectors.facts.results.planning import Planning
    from inspectors.render.to_json import SCHEMA, to_json

    if command in ("share", "diff"):
        empty: dict[str, object] = (
            {"files": [], "masked": []} if command == "share" else {"a": None, "b": None, "changes": []}
        )
        return {"schema": SCHEMA, **empty, "error": message}
    if command == "shard":
        return {"schema": SCHEMA, "valid": None, "kv_copies": None, "ranks": [], "findings": [], "error": message}
    return {
        **to_json(KvBudget() if command == "kv" else Planning() if command == "plan" else Report()),
        "error": message,
    }
