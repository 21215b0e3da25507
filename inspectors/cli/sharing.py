"""The `share` and `diff` commands."""

import sys
import time
from argparse import Namespace
from pathlib import Path

import inspectors
from inspectors.cli.output import defuse, print_json
from inspectors.cli.progress import announce_watch, progress_bar
from inspectors.facts.errors import InputError
from inspectors.facts.report import Status
from inspectors.facts.safe_text import safe
from inspectors.render.to_json import SCHEMA, to_json
from inspectors.reports.building import build_report
from inspectors.reports.checking import gather
from inspectors.share.capture import capture
from inspectors.share.exports import check_target, render, write_whole
from inspectors.share.redaction.redactor import Redactor


def share(arguments: Namespace) -> int:
    """The status is 0 whatever was found, and 2 if a source could not be read."""
    paths = [Path(name).expanduser() for name in dict.fromkeys(arguments.output) if name != "-"]
    if "-" in arguments.output and arguments.json:
        raise InputError("-o - and --json would both print; name a file")
    for path in paths:
        check_target(path, arguments.sources, arguments.force)
    announce_watch(arguments.watch)
    with progress_bar():
        gathered = gather(arguments.sources, arguments.metrics, arguments.gpu, arguments.timeout, arguments.watch)
    report = build_report(*gathered)
    unread = [f"{source.name}: {source.message}" for source in report.sources if source.status is Status.FAILED]
    if not (report.deployments or report.gpus or report.findings):
        raise InputError(
            unread[0] if unread else "the sources hold nothing that Servescope knows, so nothing was written"
        )
    redactor = Redactor(arguments.mask, arguments.keep, secrets_only=arguments.no_redact)
    made = capture(gathered, report, time.time(), redactor)
    sizes = {}
    for path in paths:
        write_whole(path, data := render(made, path.suffix.lower()))
        sizes[safe(str(path))] = len(data)
    for problem in unread:
        print(f"servescope: {problem}", file=sys.stderr)
    if arguments.json:
        files = [{"name": name, "bytes": size} for name, size in sizes.items()]
        masked = [{"kind": each.kind, "placeholder": each.placeholder, "hint": each.hint} for each in redactor.masked]
        print_json({"schema": SCHEMA, "files": files, "masked": masked})
    elif "-" in arguments.output:
        print(defuse(render(made, ".md").decode()), end="")
    else:
        from inspectors.cli.drawing.exports import show_exports

        show_exports(sizes, redactor)
    return 2 if unread else 0


def diff(arguments: Namespace) -> int:
    comparison = inspectors.diff(arguments.a, arguments.b, history=arguments.history, timeout=arguments.timeout)
    if arguments.json:
        print_json(to_json(comparison))
    else:
        from inspectors.cli.drawing.comparison import show_comparison

        show_comparison(comparison)
    return 0
