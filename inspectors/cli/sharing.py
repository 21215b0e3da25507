"""The `share` command."""

import sys
import time
from argparse import Namespace
from itertools import groupby
from pathlib import Path

from inspectors.cli.console import defuse, print_json, say
from inspectors.cli.progress import progress_bar
from inspectors.facts.errors import InputError
from inspectors.facts.report import Status
from inspectors.facts.safe_text import safe
from inspectors.facts.units import format_bytes
from inspectors.render.to_json import SCHEMA
from inspectors.reports.building import build_report
from inspectors.reports.checking import gather
from inspectors.share.capture import capture
from inspectors.share.exports import check_target, render, write_whole
from inspectors.share.redaction.redactor import TITLES, Masked, Redactor

MAX_LISTED = 8


def share(arguments: Namespace, watch: float) -> int:
    """The status is 0 whatever was found, and 2 if a source could not be read."""
    paths = [Path(name).expanduser() for name in dict.fromkeys(arguments.output) if name != "-"]
    if "-" in arguments.output and arguments.json:
        raise InputError("-o - and --json would both print; name a file")
    for path in paths:
        check_target(path, arguments.sources, arguments.force)
    with progress_bar():
        gathered = gather(arguments.sources, arguments.metrics, arguments.gpu, arguments.timeout, watch)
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
        _show(sizes, redactor)
    return 2 if unread else 0


def _show(sizes: dict[str, int], redactor: Redactor) -> None:
    for name, size in sizes.items():
        say("Wrote ", (name, "bold"), f" ({format_bytes(size)})")
    for kind, group in groupby(redactor.masked, lambda each: each.kind):
        say((f"{TITLES[kind]} held back: ", "dim"), _listed(list(group)), indent=2)
    if redactor.secrets_only:
        say("Only secrets of known shapes are masked. Read it before you post it.")
    else:
        say("--keep WORD lets a value through, and --mask WORD holds back a public word too.")


def _listed(masked: list[Masked]) -> str:
    """Only names are spelt out."""
    names = [each.hint for each in masked if each.is_name][:MAX_LISTED]
    if not names:
        return f"{len(masked):,}"
    more = len(masked) - len(names)
    return f"{', '.join(names)} and {more:,} more" if more else ", ".join(names)
