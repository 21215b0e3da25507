"""Why this many blocks, and what if?"""

import streamlit as st

from inspectors.analysis.calculations import concurrency_curve
from inspectors.analysis.summaries import deployment_labels, kv_line
from inspectors.calculators.geometry import ELEMENT_BYTES
from inspectors.facts.budget import KvBudget
from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.units import GIB, format_bytes, plural
from inspectors.runtimes import get_runtime
from pages.charts.kv import concurrency, waterfall
from pages.charts.style import draw
from pages.state.view import View, current_view
from pages.widgets import controls
from pages.widgets.arithmetic import origin, steps_table
from pages.widgets.engines import ask_for_engine, changed_engine, chosen_engine, engine_picker
from pages.widgets.header import header, source_notices
from pages.widgets.markup import Html, card, section, show, tag

MOST_STARTS = 4


def blocks(budget: KvBudget | None) -> str:
    if budget and budget.blocks is not None:
        return plural(budget.blocks, "block")
    return plural(budget.tokens, "token") if budget and budget.tokens else "unknown"


def start_cards(engine: Engine, shown: KvBudget) -> list[Html]:
    cards = []
    for start in engine.starts[-MOST_STARTS:]:
        logged = start.facts.get(Key.POOL_BLOCKS) or start.facts.get(Key.POOL_TOKENS)
        detail = tag("span", start.kv.reason if start.kv else None, " ", origin(logged) if logged else None)
        cards.append(card(start.label, blocks(start.kv), detail, "chosen" if start.kv is shown else "plain"))
    return cards


def mismatch_cards(budget: KvBudget) -> list[Html]:
    low, high = budget.expected_range or (0, 0)
    rounding = f"{low:,} to {high:,}, as the log rounds its memory figure" if low != high else None
    candidates = tag("ul", *(tag("li", candidate) for candidate in budget.candidates))
    return [
        card("Expected", f"about {budget.expected_blocks:,} blocks", rounding),
        card("Logged", blocks(budget), format_bytes(budget.kv_memory_bytes), "chosen"),
        card("The inputs do not show why. Any one of these would do it:", "", candidates, "wide"),
    ]


def figure_cards(budget: KvBudget) -> list[Html]:
    low, high = budget.bytes_per_token_range or (0, 0)
    token = ("about " if low != high else "") + format_bytes(budget.bytes_per_token)
    fit = "unknown" if budget.max_concurrency is None else f"{budget.max_concurrency:,.1f}"
    length = f"of {budget.sequence_length:,} tokens each" if budget.sequence_length else "their length is unknown"
    label = "Pool, as logged and expected" if budget.logged_blocks and budget.limit else "Pool"
    return [
        card(label, blocks(budget), budget.reason, "chosen.wide"),
        card("One token", token, "on each GPU"),
        card("Sequences that fit", fit, length),
    ]


def what_if_controls(deployment: Deployment, facts: Facts, budget: KvBudget) -> None:
    if get_runtime(deployment.runtime).kv_budget or not deployment.runtime:
        controls.fraction(budget.fraction or facts.number(Key.FRACTION) or 0.9)
        left, right = st.columns(2)
        with left:
            controls.gibibytes("free_gib", "Free memory (GiB)", budget.free_bytes and round(budget.free_bytes / GIB, 2))
            controls.tokens("max_len", "Sequence (tokens)", facts.count(Key.MAX_SEQ_LEN), "unknown")
        with right:
            controls.tokens("max_kv_tokens", "Token cap", facts.count(Key.MAX_KV_TOKENS), "none")
            controls.size("block_size", "Block (tokens)", budget.block_size, (16, 32, 64, 128))
    if Key.HEADS in facts:
        left, right = st.columns(2)
        with left:
            controls.choice("kv_dtype", "KV cache type", facts.text(Key.KV_DTYPE), ["auto", *ELEMENT_BYTES])
        with right:
            controls.size("tp", "Tensor parallel", facts.count(Key.TP), (1, 2, 4, 8, 16))
    if controls.changes():
        st.button("Reset", icon=":material/undo:", on_click=controls.reset)


def page(view: View, deployment: Deployment, engine: Engine) -> None:
    versions = [(start.label, start.facts, start.kv) for start in engine.starts]
    if not any(start.kv is engine.kv for start in engine.starts):
        versions.append(("As configured now", engine.facts, engine.kv))
    _, facts, actual = versions[controls.picked("start", len(versions), len(versions) - 1)]
    assert actual
    changed = changed_engine(deployment, facts, actual)
    budget = changed.kv if changed and changed.kv else actual

    header(
        view, "KV budget" + (" · what if" if changed else ""), kv_line(budget), deployment_labels(deployment, engine)
    )
    source_notices(view.report.sources)
    if changed:
        rows = [[*([card("As it is", blocks(actual))] if actual.tokens else []), *figure_cards(budget)]]
    else:
        rows = [start_cards(engine, budget)] if len(versions) > 1 else []
        if budget.candidates:
            rows.append(mismatch_cards(budget))
        rows = rows or [figure_cards(budget)]
    show(*(tag("div.cards", *cards) for cards in rows))

    picture, side = st.columns([5, 3], gap="large")
    with side:
        engine_picker(view.report)
        controls.pick("start", "Shown", [label for label, *_ in versions], len(versions) - 1, controls.reset)
        show(section("What if"))
        what_if_controls(deployment, facts, actual)
    with picture:
        if budget.free_bytes is not None or budget.kv_memory_bytes is not None:
            draw(waterfall(budget), 300 if budget.total_bytes else 200, "kv-waterfall")
        if budget.steps:
            show(
                section("The arithmetic", "of the expected count" if budget.candidates else None),
                steps_table(budget.steps),
            )
        show(*(tag("p.muted", note) for note in budget.notes))
    if curve := concurrency_curve(budget):
        show(section("Context length against concurrency"))
        draw(concurrency(curve, budget.sequence_length, facts.count(Key.MAX_BATCH_SIZE)), 280, "kv-concurrency")


view = current_view()
if found := chosen_engine(view.report):
    page(view, *found)
else:
    what = "Hand over a start-up log, an engine's config.json or a model's config.json."
    ask_for_engine(view, "KV budget", "Why this many KV blocks?", what, "starved-cache")
