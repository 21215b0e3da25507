"""The top of every page: the answer, and what a stranger needs to place it."""

from collections.abc import Iterable
from datetime import UTC, datetime

from inspectors.facts.report import Source, Status
from inspectors.render.html.markup import badge, tag
from pages.state.view import View
from pages.widgets.drawing import show

MAX_NOTICES = 5


def utc_time(time: float) -> datetime:
    return datetime.fromtimestamp(time, UTC)


def header(view: View, page: str, answer: str, labels: Iterable[str] = (), level: str = "", live: bool = False) -> None:
    when = utc_time(view.time).strftime("%Y-%m-%d %H:%M:%S UTC" if live else "%Y-%m-%d %H:%M UTC")
    past = None
    if view.at or view.report.snapshot_time:
        past = tag("span.sample", "As recorded" if view.at else "Snapshot")
    show(
        tag("div.kicker", page, tag("span.sample", "Sample data") if view.sample else None, past),
        tag("h1", badge(level, "") if level else None, answer),
        tag("div.chips", *(tag("span.chip", label) for label in labels), tag("span.time", when)),
    )


def question(view: View, page: str, text: str) -> None:
    """The top of a page that has no sources yet: its question, in place of the answer."""
    show(tag("div.kicker", page, tag("span.sample", "Sample data") if view.sample else None), tag("h1", text))
    source_notices(view.report.sources)


def source_notices(sources: Iterable[Source]) -> None:
    """One line for each source that was not read in full."""
    incomplete = [source for source in sources if source.has_problem]
    notices = [
        tag(
            "div.notice",
            badge("error", "Not read") if source.status is Status.FAILED else badge("warning", "Read in part"),
            tag("span", tag("b", source.name), f": {source.message}"),
        )
        for source in incomplete[:MAX_NOTICES]
    ]
    if more := len(incomplete[MAX_NOTICES:]):
        notices.append(tag("div.note", f"{more} more are listed under Sources on the Diagnosis page."))
    if notices:
        show(*notices)
