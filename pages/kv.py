"""Why this many blocks, and what if?"""

from dataclasses import replace

import streamlit as st

from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.finding import Severity
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import KvBudget
from inspectors.facts.units import format_bytes, plural
from inspectors.planning.sizing import findings_of
from inspectors.render.charts.kv import waterfall
from inspectors.render.html.concurrency import concurrency
from inspectors.render.html.markup import Html, card, row, section, table, tag
from inspectors.render.sentences.wording import kv_line, sizing_labels
from pages.state.view import View, current_view
from pages.widgets import controls, what_ifs
from pages.widgets.arithmetic import origin, steps_table
from pages.widgets.comparison import compare
from pages.widgets.drawing import draw, show
from pages.widgets.engines import WhatIfEngine, apply_what_ifs, ask_for_engine, chosen_engine, engine_picker, notice
from pages.widgets.gpu_sharing import share_a_gpu
from pages.widgets.header import header, source_notices
from pages.widgets.planner import planner

VIEWS = {"budget": "Budget", "plan": "Plan a launch", "share": "Share a GPU"}
MAX_STARTS = 4


def blocks(budget: KvBudget | None) -> str:
    if budget and budget.blocks is not None:
        return plural(budget.blocks, "block")
    return plural(budget.tokens, "token") if budget and budget.tokens else "unknown"


def start_cards(engine: Engine, shown: KvBudget) -> list[Html]:
    card_rows = []
    for start in engine.starts[-MAX_STARTS:]:
        logged = start.facts.get(Key.POOL_BLOCKS) or start.facts.get(Key.POOL_TOKENS)
        detail = tag("span", start.kv.reason if start.kv else None, " ", origin(logged) if logged else None)
        card_rows.append(card(start.label, blocks(start.kv), detail, "chosen" if start.kv is shown else "plain"))
    return card_rows


def mismatch_cards(budget: KvBudget) -> list[Html]:
    low, high = budget.expected_range or (0, 0)
    rounding = f"{low:,} to {high:,}, as the log rounds its memory figure" if low != high else None
    candidates = tag("ul", *(tag("li", candidate) for candidate in budget.candidates))
    return [
        card("Expected", f"about {budget.expected_blocks:,} blocks", rounding),
        card("Logged", blocks(budget), format_bytes(budget.kv_memory_bytes), "chosen"),
        card("The inputs do not show why. Any one of these would explain it:", "", candidates, "wide"),
    ]


def sequences_that_fit(budget: KvBudget) -> str:
    """An estimate gets two significant digits."""
    count = budget.sequences_that_fit
    if count is None:
        return "unknown"
    if budget.estimated:
        return f"about {float(f'{count:.2g}'):,g}"
    return f"{count:,.1f}"


def figure_cards(budget: KvBudget) -> list[Html]:
    low, high = budget.bytes_per_token_range or (0, 0)
    token = ("about " if low != high else "") + format_bytes(budget.bytes_per_token)
    state = f", and {format_bytes(budget.state_bytes)} of state for each sequence" if budget.state_bytes else ""
    length = f"of {budget.sequence_length:,} tokens each" if budget.sequence_length else "their length is unknown"
    if budget.longest_sequence:
        length += f"; the longest that fits is {budget.longest_sequence:,}"
    label = "KV cache, as logged and expected" if budget.logged_blocks and budget.limit else "KV cache"
    size = blocks(budget)
    if budget.estimated and budget.kv_memory_range and budget.spare_range:
        label, size = "KV cache, estimated", " to ".join(map(format_bytes, budget.kv_memory_range))
    return [
        card(label, size, budget.reason, "chosen.wide"),
        card("KV per token", token, f"on each GPU{state}"),
        card("Sequences that fit", sequences_that_fit(budget), length),
    ]


def card_rows(engine: Engine, actual: KvBudget, shown: WhatIfEngine, budget: KvBudget, starts: int) -> list[list[Html]]:
    if shown.changed and actual.logged_blocks:
        return [[card("As logged", blocks(actual)), *figure_cards(budget)]]
    if shown.changed:
        return [figure_cards(budget)]
    rows = []
    if starts > 1:
        rows.append(start_cards(engine, budget))
    if budget.candidates:
        rows.append(mismatch_cards(budget))
    return rows or [figure_cards(budget)]


def arithmetic(budget: KvBudget) -> None:
    if budget.free_bytes is not None or budget.kv_memory_bytes is not None:
        draw(waterfall(budget), 300 if budget.total_bytes else 200, "kv-waterfall")
    if budget.pools:
        rows = (row((pool.name, plural(pool.size, pool.unit), format_bytes(pool.bytes))) for pool in budget.pools)
        show(section("Pools"), table((), rows))
    if budget.steps:
        show(
            section("The arithmetic", "of the expected count" if budget.candidates else None), steps_table(budget.steps)
        )
    show(*(tag("p.muted", note) for note in budget.notes))


def summary(view: View, engine: Engine, start: Engine, shown: WhatIfEngine, starts: int) -> None:
    budget = shown.engine.kv
    assert start.kv and budget
    labels = sizing_labels(shown.deployment, shown.engine)
    if (layout := shown.engine.sharding) and layout.gpus > 1:
        labels.append(layout.label)
    header(view, "KV budget · what if" if shown.changed else "KV budget", kv_line(budget), labels)
    source_notices(view.report.sources)
    notice("warning", "What-if ignored", shown.refusal)
    if shown.changed:
        for finding in findings_of(shown.deployment):
            if finding.severity is not Severity.INFO:
                notice(finding.severity, finding.severity.capitalize(), f"{finding.title}. {finding.fix}")
    if not controls.is_comparing():
        show(*(tag("div.cards", *each) for each in card_rows(engine, start.kv, shown, budget, starts)))


def trade_off(engine: Engine) -> None:
    if (budget := engine.kv) and budget.curve:
        bars = concurrency(budget.curve, budget.sequence_length, engine.facts.count(Key.MAX_BATCH_SIZE))
        show(section("Context length against concurrency"), bars)


def page(view: View, deployment: Deployment, engine: Engine) -> None:
    if st.query_params.get("view") == "plan":
        planner(view, "KV budget", VIEWS, deployment, engine)
        return
    versions = [(start.label, start.facts, start.kv) for start in engine.starts]
    if not any(start.kv is engine.kv for start in engine.starts):
        versions.append(("As configured now", engine.facts, engine.kv))
    _, facts, actual = versions[controls.picked("start", len(versions), len(versions) - 1)]
    start = replace(engine, facts=facts, kv=actual)
    if st.query_params.get("view") == "share":
        share_a_gpu(view, VIEWS, deployment, apply_what_ifs(deployment, start))
        return

    top = st.container()
    picture, side = st.columns([5, 3], gap="large")
    with side:
        controls.views(VIEWS)
        buttons = st.container()

    @st.fragment(key=controls.ANSWER)
    def answer() -> WhatIfEngine:
        shown = apply_what_ifs(deployment, start)
        summary(view, engine, start, shown, len(versions))
        with picture:
            if controls.is_comparing():
                compare(apply_what_ifs(deployment, start, controls.SIDE_A), shown)
            elif shown.engine.kv:
                arithmetic(shown.engine.kv)
            trade_off(shown.engine)
        with buttons:
            what_ifs.buttons()
        return shown

    with top:
        shown = answer()
    with side:
        engine_picker(view.report)
        controls.pick("start", "Start-up", [label for label, *_ in versions], len(versions) - 1, controls.NAMES)
        what_ifs.budget_controls(deployment, shown)


view = current_view()
if found := chosen_engine(view.report):
    page(view, *found)
else:
    what = "Or add a start-up log, an engine's config.json or a model's config.json."
    ask_for_engine(view, "KV budget", "Why this many KV blocks?", what, "starved-cache")
