"""Which of my machines needs me?"""

import time
from collections import Counter
from collections.abc import Callable, Sequence

import streamlit as st

from inspectors.facts.live.fleet import Fleet, TargetStatus
from inspectors.facts.live.health import State
from inspectors.facts.live.readings import EXPORTER
from inspectors.facts.report import Report
from inspectors.facts.units import format_rate, format_share, plural
from inspectors.render.html.markup import Html, Part, badge, muted, noted, row, section, table, tag
from inspectors.reports.fleet import fleet_line
from inspectors.runtimes import get_runtime
from pages.state.fleet import current_fleet
from pages.state.period import current_period
from pages.state.view import FLEET_INTERVAL, View, open_sample
from pages.widgets.add_sources import offer_samples
from pages.widgets.drawing import link, search_box, show
from pages.widgets.header import header, question

MAX_ROWS, MAX_DOTS = 25, 400
SCRAPE_CONFIG = """scrape_configs:
  - job_name: gpus
    static_configs: [{targets: ["gpu-1:9400", "gpu-2:9400"]}]   # DCGM exporter
  - job_name: llm
    static_configs: [{targets: ["gpu-1:8000", "gpu-2:8002"]}]   # vLLM, SGLang, FastDeploy; Triton's metrics port
  - job_name: trtllm-serve
    metrics_path: /prometheus/metrics                           # never its /metrics, which hands out each record once
    static_configs: [{targets: ["gpu-3:8000"]}]"""


def figure(each: TargetStatus, name: str, form: Callable[[float], str] = "{:,.0f}".format) -> Part:
    return form(each.target.figures[name]) if name in each.target.figures else muted("–")


def name_and_state(page: str, each: TargetStatus, title: str, note: str) -> tuple[Html, Html]:
    target = each.target
    opens = link(page, title, job=target.job, instance=target.instance, server=None, served=None, host=None)
    word = "healthy" if page == "gpus" and each.state.healthy else each.state
    return noted(title if open_sample() else opens, note), noted(badge(each.state.level, word), each.why)


def server_row(each: TargetStatus) -> Html:
    target = each.target
    runtime = get_runtime(target.runtime).title if target.runtime else None
    note = " · ".join(filter(None, (runtime, target.name)))
    figures = figure(each, "kv_usage", format_share), figure(each, "waiting"), figure(each, "request_rate", format_rate)
    return row((*name_and_state("servers", each, target.instance, note), *figures))


def host_row(each: TargetStatus) -> Html:
    target = each.target
    gpus = plural(round(target.figures["gpus"]), "GPU") if "gpus" in target.figures else ""
    shares = (figure(each, name, format_share) for name in ("memory", "utilization"))
    return row(
        (
            *name_and_state("gpus", each, target.name or target.instance, gpus),
            *shares,
            figure(each, "temperature", "{:.0f} °C".format),
        )
    )


def overview(title: str, standings: Sequence[TargetStatus]) -> Html:
    counts = Counter("healthy" if each.state.healthy else each.state for each in standings)
    dots = (
        tag(f"span.dot.{each.state.level}", title=f"{each.target.instance}: {each.state}")
        for each in standings[:MAX_DOTS]
    )
    words = ", ".join(f"{count:,} {state}" for state, count in counts.items())
    return tag("div", section(title, words), tag("div.dots", *dots))


def listing(
    standings: Sequence[TargetStatus], wanted: str, headings: Sequence[str], draw: Callable[[TargetStatus], Html]
) -> Html:
    chosen = [e for e in standings if wanted in f"{e.target.instance} {e.target.name} {e.target.job} {e.state}".lower()]
    rest = f"{len(chosen) - MAX_ROWS:,} more, none worse than these." if len(chosen) > MAX_ROWS else None
    return tag("div", table(headings, map(draw, chosen[:MAX_ROWS]), "fleet"), tag("p.note", rest))


def page(fleet: Fleet) -> None:
    everything = [*fleet.servers, *fleet.hosts]
    level = min((each.state for each in everything), key=list(State).index, default=State.UNKNOWN).level
    gpus = round(sum(each.target.figures.get("gpus", 0) for each in everything if each.target.runtime == EXPORTER))
    view = View(Report(), fleet.time, sample=bool(open_sample()), period=None if open_sample() else current_period())
    header(view, "Fleet", fleet_line(fleet), [plural(gpus, "GPU")] if gpus else [], level, live=True)
    if not everything:
        show(tag("p.lead", fleet.problem or "Add them to its configuration:"))
        if not fleet.problem:
            st.code(SCRAPE_CONFIG, "yaml")
        return
    wanted = ""
    if max(len(fleet.servers), len(fleet.hosts)) > MAX_ROWS:
        hint = "Find by address, model, job or state"
        wanted = search_box(hint, "find", placeholder=hint, label_visibility="collapsed", width=340).strip().lower()
    sides = (
        ("Servers", fleet.servers, ("Server", "State", "KV used", "Waiting", "Req/s"), server_row),
        ("Hosts", fleet.hosts, ("Host", "State", "Memory", "Utilisation", "Max temp."), host_row),
    )
    shown = [side for side in sides if side[1]]
    for column, (title, standings, headings, draw) in zip(st.columns(len(shown), gap="large"), shown, strict=True):
        with column:
            show(overview(title, standings), listing(standings, wanted, headings, draw))


@st.fragment(run_every=None if open_sample() or current_period().at else FLEET_INTERVAL)
def live_page() -> None:
    if fleet := current_fleet():
        page(fleet)
        return
    question(View(Report(), time.time()), "Fleet", "Which of your machines needs you?")
    show(tag("p.lead", "Beyond one machine, Servescope asks your Prometheus. Start it with that address:"))
    st.code("servescope --prometheus http://prometheus:9090", "sh")
    show(tag("p", "Prometheus must scrape the servers, and a DCGM exporter on each host:"))
    st.code(SCRAPE_CONFIG, "yaml")
    offer_samples("starved-cache", titles={"starved-cache": "A fleet of 24 hosts"})


live_page()
