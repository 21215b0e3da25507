"""Whether a release has a flag, and what to write in its place."""

from typing import NamedTuple

from inspectors.diagnosis.rule import Subject
from inspectors.facts.units import listed
from inspectors.facts.versions import Span
from inspectors.runtimes import all_runtimes, get_runtime
from inspectors.runtimes.releases import releases_of
from inspectors.runtimes.spelling import closest_name

UNDERSCORES_FOR_DASHES = {"vllm": Span("0.5.1")}

_ORIGINAL = "vLLM"
"""The others took many flags from it, so users know them from there."""
_BUILT_IN = ("--help", "--version", "--config")


class Verdict(NamedTuple):
    reason: str
    """Ends the sentence "RUNTIME has no FLAG"."""
    fix: str
    rename: str | None = None


def _plain(subject: Subject, spelling: str) -> str:
    """The flag as the table has it."""
    flag = spelling.partition(".")[0]
    if subject.has(UNDERSCORES_FOR_DASHES) is not False:
        flag = flag.replace("_", "-")
    return flag


def is_taken(subject: Subject, spelling: str) -> bool:
    """True if the release may take it: in full or cut short."""
    flags, flag = releases_of(subject.deployment.runtime).flags, _plain(subject, spelling)
    possible = flags.possible(subject.facts.version)
    if flag in _BUILT_IN or flag in possible:
        return True
    # A flag that was removed may happen to be the start of a newer one, with another meaning.
    name, advice = flag[2:].replace("-", "_"), releases_of(subject.deployment.runtime).advice
    is_gone = flag in flags and (name in advice.renamed or name in advice.instead)
    return not is_gone and any(each.startswith(flag) for each in possible)


def explain(subject: Subject, spelling: str, refused: bool) -> Verdict | None:
    """For a flag that is not taken. None when a newer release, a fork or a plugin may well have it."""
    runtime, version = subject.deployment.runtime, subject.facts.version
    table, flag = releases_of(runtime), _plain(subject, spelling)
    name, dashed = flag.lstrip("-").replace("-", "_"), flag.replace("_", "-")
    rename, instead = table.advice.renamed.get(name), table.advice.instead.get(name)
    fix = f"Use {rename}." if rename else instead
    if flag in table.flags:
        last, first = table.flags.absence(flag, version)
        if not refused and table.flags.has(flag, version) is not False:
            return None
        if dashed != flag and is_taken(subject, dashed):
            return Verdict(": it is now spelt with dashes", f"Use {dashed}.", dashed)
        if first:
            return Verdict(": it is newer than this release", f"Upgrade to {first} or later, or remove it.")
        if last:
            return Verdict(f": it was removed after {last}", fix or "Remove it.", rename)
    for other in (dashed, "--" + name):
        if other != flag and other.startswith("--") and other in table.flags.possible(version):
            return Verdict(": dashes and underscores are not the same here", f"Use {other}.", other)
    owners = [each.title for each in all_runtimes().values() if dashed in releases_of(each.id).flags]
    owners = [title for title in owners if title != get_runtime(runtime).title]
    reason = (
        f": it is a flag of {listed(sorted(owners, key=lambda title: title != _ORIGINAL))}"
        if owners and runtime
        else ""
    )
    if fix:
        return Verdict(reason, fix, rename)
    in_table = table.flags.has(flag, version) is False
    if (refused or in_table) and flag.startswith("--no-") and table.switches.has(positive := f"--{flag[5:]}", version):
        return Verdict(f": {positive} has no negative form", f"Remove it: leaving out {positive} has the same effect.")
    close = None if owners else closest_name(flag, table.flags.possible(version), 0.86 if refused else 0.92)
    if close and (refused or in_table):
        return Verdict(f": it may be a misspelling of {close}", f"Use {close}.", close)
    if refused or (owners and in_table):
        # This gets no patch. The flag may ask for a key or turn something off, and the server would start without that.
        return Verdict(reason, "Find the flag that does the same in the server's --help, or else remove it.")
    return None
