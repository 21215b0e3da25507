"""The history controls of the live pages: the charts' span, a past moment, and the earlier findings."""

import time

import streamlit as st

from inspectors.facts.errors import InputError
from inspectors.facts.live.readings import Episode
from inspectors.facts.units import format_seconds
from inspectors.formats.moments import parse_moment, write_moment
from inspectors.render.html.markup import Html, badge, muted, row, section, table, tag
from pages.state.monitoring import monitor
from pages.state.period import SPANS
from pages.state.view import View, open_instance
from pages.widgets import controls
from pages.widgets.drawing import link, masked, show
from pages.widgets.header import utc_time

MAX_EPISODES = 30


def _set_span() -> None:
    span = st.session_state["span"]
    if span in (None, "10m"):
        controls.change("span")
    else:
        controls.change(span=span)


def _set_moment(key: str) -> None:
    """`03:10` gets its date, so that the link means the same tomorrow."""
    text = st.session_state[key].strip()
    try:
        st.query_params["at"] = write_moment(parse_moment(text, time.time()))
    except InputError:
        if text:
            controls.change(at=text)
        else:
            controls.change("at")
    st.session_state["moments"] = st.session_state.get("moments", 0) + 1  # a new key, to show the address's moment
    st.rerun()  # all of the page, since it stops or starts refreshing


def period_controls(page: str, view: View) -> None:
    """Draws into a horizontal container."""
    if not view.period:
        return
    st.session_state["span"] = next(name for name, seconds in SPANS.items() if seconds == view.period.span)
    st.segmented_control("Span", list(SPANS), key="span", on_change=_set_span, label_visibility="collapsed")
    typed = st.query_params.get("at", "").replace("T", " ")
    key = f"moment-{st.session_state.get('moments', 0)}"
    st.text_input(
        "Moment, in UTC",
        masked(typed),
        key=key,
        args=(key,),
        on_change=_set_moment,
        placeholder="Go to a time: 03:10 UTC",
        label_visibility="collapsed",
        width=190,
    )
    if typed:  # A link, since a button's click can be lost just after the page stops refreshing.
        show(link(page, "Back to now", at=None))


def period_notices(view: View) -> None:
    notices = []
    history = monitor().history
    if not (view.sample or open_instance()) and history and history.problem:
        notices.append(history.problem)
    if (typed := st.query_params.get("at")) and not view.sample:
        try:
            parse_moment(typed, time.time())
            if not view.at:
                notices.append("No history is kept, so this is the present.")
        except InputError as error:
            notices.append(f"{error}. This is the present.")
    if notices:
        show(*(tag("div.notice", badge("warning", "History"), tag("span", notice)) for notice in notices))


def earlier_findings(page: str, view: View, target: str) -> Html | None:
    def line(episode: Episode) -> Html:
        when = link(page, f"{utc_time(episode.began):%m-%d %H:%M:%S}", at=write_moment(episode.ended))
        lasted = format_seconds(episode.ended - episode.began) if episode.ended > episode.began else "briefly"
        about = episode.rule, episode.key
        if about in ongoing and episode is latest[about]:
            lasted = "ongoing"
        level = "error" if episode.severity == "error" else "warning"
        return row((when, lasted, tag("span", badge(level, ""), " ", episode.title, " ", muted(episode.rule))))

    if not (episodes := view.episodes(target)):
        return None
    latest = {(episode.rule, episode.key): episode for episode in episodes}
    ongoing = {
        (f.rule, f.about or "") for f in view.report.findings if view.is_now and f.current and f.target == target
    }
    rows = map(line, list(reversed(episodes))[:MAX_EPISODES])
    return tag("div", section("What happened", "newest first"), table(("From (UTC)", "Lasted", "Finding"), rows))
