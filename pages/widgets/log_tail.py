"""The end of a followed log, and what the rules make of its new lines."""

from pathlib import Path

from inspectors.facts.finding import Finding, Severity
from inspectors.live.following import FollowedLine
from inspectors.render.html.markup import Html, badge, section, tag
from inspectors.reports.building import build_report
from inspectors.sources.streams import read_bytes
from pages.state.cache import cached
from pages.state.masking import masked_screen
from pages.state.monitoring import monitor
from pages.widgets.header import utc_time

SHOWN_LINES, SHOWN_FINDINGS = 120, 3


def _findings(name: str, lines: tuple[FollowedLine, ...]) -> list[Finding]:
    text = "".join(f"{line.text}\n" for line in lines if line.time and not line.remark)
    found = build_report(read_bytes(name, text.encode(errors="replace"))).findings if text else []
    return [finding for finding in found if finding.severity is not Severity.INFO][:SHOWN_FINDINGS]


def _line(line: FollowedLine) -> Html:
    seen = tag("span.time", f"{utc_time(line.time):%H:%M:%S} ") if line.time else None
    return tag("div", seen, tag("i" if line.remark else "code", line.text))


def log_tail(name: str, path: Path) -> Html:
    follower = monitor().followers.get(path)
    lines, problem = (follower.lines, follower.problem) if follower else ((), None)
    findings = cached(("tail", path), 4, lambda: _findings(name, lines))
    shown = lines[-SHOWN_LINES:]
    if screen := masked_screen():
        texts = screen.log_lines([line.text for line in shown])
        shown = tuple(
            line if line.remark else line._replace(text=text) for line, text in zip(shown, texts, strict=True)
        )
    return tag(
        "div",
        section("Log", name),
        tag("p", badge("warning", "Not followed"), f" {problem}") if problem else None,
        *(tag("p", badge(finding.severity, ""), f" In the new lines: {finding.title}") for finding in findings),
        tag("div.tail", tag("div", *map(_line, shown))),
    )
