"""The `servescope` command."""

import atexit
import gc
import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout

from inspectors.cli.arguments import COMMANDS, parse_arguments
from inspectors.cli.output import GuardedStream, defuse, print_json
from inspectors.facts.errors import InputError

USAGE_STATUS = 2
UNWRITTEN_STATUS = 2
INTERRUPTED_STATUS = 130
GC_THRESHOLD = 200_000


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if argv is None:
        # Loading the rules makes many objects and no garbage. Collecting it takes a fifth of a check's time.
        gc.set_threshold(GC_THRESHOLD)
        atexit.register(gc.freeze)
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
        os._exit(status)  # a driver call that hangs must not keep the process alive, and nothing needs closing
    return status


def _run(words: list[str]) -> int:
    try:
        arguments = parse_arguments(words)
        if getattr(arguments, "rules", None):
            from inspectors.diagnosis.catalogue import use_team_rules

            use_team_rules(arguments.rules)
        command = pkgutil.resolve_name(COMMANDS[arguments.command].function)
        return int(command(arguments))
    except InputError as error:
        print(defuse(f"servescope: {error}"), file=sys.stderr)
        if "--json" in words:
            from inspectors.render.to_json import refusal_json

            print_json(refusal_json(words[0], str(error)))
        return USAGE_STATUS
    except SystemExit as stop:  # argparse raises it after --help and --version
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED_STATUS
