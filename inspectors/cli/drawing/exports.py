"""Tells in a terminal which exports were written, and what they hold back."""

from itertools import groupby

from inspectors.cli.drawing.console import say
from inspectors.facts.units import format_bytes
from inspectors.share.redaction.redactor import TITLES, Masked, Redactor

MAX_LISTED = 8


def show_exports(sizes: dict[str, int], redactor: Redactor) -> None:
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
