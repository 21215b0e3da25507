"""Is it healthy, and what is it waiting for?"""

from collections.abc import Sequence

import streamlit as st

from inspectors.facts.live.health import Health, Load, State
from inspectors.facts.live.readings import LiveModel
from inspectors.facts.safe_text import shorten
from inspectors.facts.units import format_rate, format_seconds, format_share
from inspectors.render.charts import live
from inspectors.render.html.markup import Html, Part, badge, card, muted, noted, row, section, table, tag
from inspectors.render.sentences import live_wording as wording
from inspectors.render.sentences.wording import deployment_labels
from inspectors.render.trends import model_trend
from pages.state.view import View, current_view, open_instance, refresh_seconds, watches_a_server
from pages.state.workspace import current_workspace
from pages.widgets import controls
from pages.widgets.add_sources import ask_for_sources
from pages.widgets.drawing import draw, link, show
from pages.widgets.findings import show_briefly
from pages.widgets.found_servers import offer_found_servers
from pages.widgets.header import header, question, source_notices
from pages.widgets.log_tail import log_tail
from pages.widgets.timeline import earlier_findings, period_controls, period_notices

OPEN_TILES = 8
_HEADINGS = (
    "Model",
    "State",
    "Succeeded",
    "Failed",
    "Req/s",
    "KV cache used",
    "Queue time",
    "Compute time",
    "Batch size",
)


def tile(view: View, index: int, health: Health, chosen: bool) -> Html:
    problem = "; ".join(health.server.problems) if not health.server.runtime else None
    detail = ", ".join(filter(None, (wording.load_line(health), wording.staleness(health, view.time))))
    return link(
        "servers",
        tag("div.label", health.server.address.partition("://")[2] or health.server.address),
        badge(health.state.level, health.state),
        tag("div.detail", shorten(problem, 70)) if problem else None,
        tag("div.detail", detail),
        kind="card.tile.chosen" if chosen else "card.tile",
        server=str(index),
    )


def tiles(view: View, ranked: Sequence[tuple[int, Health]], chosen: Health) -> Html:
    every = [tile(view, index, health, health is chosen) for index, health in ranked]
    more = tag("details", tag("summary", f"{len(every) - OPEN_TILES} more"), tag("div.cards", *every[OPEN_TILES:]))
    return tag("div", tag("div.cards", *every[:OPEN_TILES]), more if len(every) > OPEN_TILES else None)


def model_level(model: LiveModel) -> str:
    if model.state == "READY":
        return "ok"
    return "error" if model.failed else "unknown"


def count_cell(count: int | None) -> Part:
    return muted("–") if count is None else f"{count:,}"


def model_row(model: LiveModel, load: Load, health: Health) -> Html:
    steps = (
        f"step {each.steps.index(model.name) + 1} of {each.name}"
        for each, _ in health.loads
        if model.name in each.steps
    )
    role = f"includes its {len(model.steps)} steps" if model.steps else next(steps, None)
    usage = None
    if load.kv_usage is not None and not model.unused:
        usage = tag("span", format_share(load.kv_usage), " ", muted(wording.pool_size(model, load)))
    cells = (
        count_cell(model.success_count),
        count_cell(model.failure_count),
        None if load.request_rate is None else format_rate(load.request_rate),
        usage,
        *(None if time is None else format_seconds(time) for time in (load.queue_time, load.compute_time)),
        None if load.batch_size is None else f"{load.batch_size:.1f}",
    )
    kind = muted(f" {model.backend or ''}" + (f" v{model.version}" if model.version else ""))
    state = badge(model_level(model), model.state_text)
    reason = shorten((model.reason or "").partition("\n")[0], 200)
    shown = noted(tag("span", model.name, kind), role), noted(state, reason), *(cell or muted("–") for cell in cells)
    return row(shown, names=("", "", *_HEADINGS[2:]))


def details(model: LiveModel, load: Load) -> Html:
    latencies = [
        row((label, *(format_seconds(own[name]) if name in own else muted("–") for name in ("0.5", "0.95", "0.99"))))
        for latency, label in wording.LATENCIES.items()
        if (own := load.percentiles.get(latency))
    ]
    ranks = []
    for rank in model.ranks:
        usage = muted("–") if rank.kv_usage is None else format_share(rank.kv_usage)
        ranks.append(row((rank.rank, usage, count_cell(rank.active_requests), count_cell(rank.waiting_requests))))
    hidden_wait = "With this backend, compute time includes waiting for KV blocks, and Triton's queue stays short."
    return tag(
        "div",
        tag("p.muted", hidden_wait) if model.backend == "tensorrtllm" else None,
        table((f"Latency over {format_seconds(load.seconds)}", "Median", "p95", "p99"), latencies)
        if latencies
        else None,
        table(("Data-parallel rank", "KV cache used", "Running", "Waiting"), ranks) if ranks else None,
        tag("details", tag("summary", "Configuration as served"), tag("pre", model.config)) if model.config else None,
    )


def charts(view: View, health: Health, model: LiveModel) -> None:
    trend = model_trend(view.trail(health.server.address, health.window), model)
    makers = (live.kv_usage, live.queue, live.rates, live.latency, live.tokens)
    figures = [(make.__name__, figure) for make in makers if (figure := make(trend)).data]
    logs = {} if not view.is_now or open_instance() else current_workspace().logs
    columns = st.columns([1, 1, 1.2] if logs else 2, gap="medium")
    for index, (name, figure) in enumerate(figures):
        with columns[index % 2]:
            draw(live.mark(figure, view.at), 190, f"server-{name}")
    if logs:
        # Each server shows its own log where that is known.
        sources = {fact.evidence.source for fact in health.deployment.facts} if health.deployment else set()
        names = list(logs)
        own = next((index for index, name in enumerate(names) if name in sources), 0)
        with columns[2]:
            name = names[controls.pick("log", "Log", names, own)]
            show(log_tail(name, logs[name]))


def page(view: View) -> None:
    healths = view.report.healths
    ranked = sorted(enumerate(healths), key=lambda item: list(State).index(item[1].state))
    health = healths[controls.picked("server", len(healths), ranked[0][0])]
    address, stale = health.server.address, wording.staleness(health, view.time)
    labels = [address, *(deployment_labels(health.deployment) if health.deployment else ())]
    header(view, "Servers", wording.server_line(health), labels, health.state.level, live=True)
    if len(healths) > 1:
        show(tiles(view, ranked, health))
    period_notices(view)
    source_notices(source for source in view.report.sources if source.name == address)
    if health.why_unknown:
        show(tag("div.notice", badge("unknown", "Unknown"), tag("span", health.why_unknown)))
    show_briefly([each for each in view.report.findings if each.target == address])

    ready = [entry for entry in health.loads if entry[0].in_service]
    main = next((index for index, entry in enumerate(ready) if entry is health.main), 0)
    model, load = ready[controls.picked("served", len(ready), main)] if ready else (None, None)
    with st.container(horizontal=True, vertical_alignment="center"):
        show(section(model.name if model and len(ready) == 1 else "Over time", stale))
        if len(ready) > 1:
            with st.container(width=220, key="served"):
                controls.pick("served", "Model", [f"{each.name} v{each.version}" for each, _ in ready], main)
        period_controls("servers", view)
    if model and load:
        cards = (card(label, value or "unknown", detail) for label, value, detail in wording.figures(model, load))
        show(tag("div.cards.figures.stale" if stale else "div.cards.figures", *cards))
        charts(view, health, model)
    elif not health.loads:
        show(tag("p.muted", "There are no readings to draw. To see it as it was, go to an earlier time."))
    models = table(_HEADINGS, (model_row(*entry, health) for entry in health.loads), "models.stacked")
    show(
        models if health.loads else None,
        details(model, load) if model and load else None,
        earlier_findings("servers", view, address),
    )


@st.fragment(run_every=refresh_seconds())
def live_page() -> None:
    if (view := current_view()).report.healths:
        page(view)
        return
    question(view, "Servers", "Is your server healthy?")
    show(tag("p.lead", "The addresses among the sources give GPUs, and no model server."))
    offer_found_servers(view)


if watches_a_server():
    live_page()
elif (view := current_view()).report.healths:  # a sample, a snapshot or a past moment
    page(view)
else:
    question(view, "Servers", "Is your server healthy?")
    offer_found_servers(view)
    ask_for_sources(
        "Name a running vLLM, SGLang, FastDeploy, trtllm-serve or Triton. Servescope only reads from it.",
        "starved-cache",
        "full-gpu",
        first="Server",
    )
