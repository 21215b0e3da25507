"""What does each GPU hold?"""

from itertools import groupby

import streamlit as st

from inspectors.analysis.calculations import Layout, layouts, why_no_sharding
from inspectors.analysis.summaries import deployment_labels, rank_cells, sharding_line
from inspectors.facts.budget import Sharding
from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.finding import Severity
from inspectors.facts.keys import Key
from inspectors.facts.units import plural
from inspectors.runtimes import get_runtime
from pages.charts.sharding import MOST_ROWS, heads_by_rank
from pages.charts.style import draw
from pages.state.view import View, current_view
from pages.widgets import controls
from pages.widgets.arithmetic import steps_table
from pages.widgets.engines import ask_for_engine, changed_engine, chosen_engine, engine_picker
from pages.widgets.header import header, source_notices
from pages.widgets.markup import Html, badge, row, section, show, table, tag


def layout_cell(option: Layout, current: Sharding) -> Html:
    if option.problem:
        inner = tag("div.note", badge("error", ""), option.problem)
    else:
        notes = [
            *([f"KV held {option.kv_copies}×"] * (option.kv_copies > 1)),
            *(["uneven layers"] * (not option.even_layers)),
        ]
        inner = tag(
            "div",
            badge("warning" if notes else "ok", plural(option.tp * option.pp, "GPU")),
            tag("div.note", ", ".join(notes)),
        )
    return tag("div.current" if (option.tp, option.pp) == (current.tp, current.pp) else "div", inner)


def layout_grid(options: list[Layout], current: Sharding) -> Html:
    headings = ["", *dict.fromkeys(f"TP {option.tp}" for option in options)]
    rows = (
        row((f"PP {pp}", *(layout_cell(o, current) for o in group))) for pp, group in groupby(options, lambda o: o.pp)
    )
    return table(headings, rows, "grid")


def page(view: View, deployment: Deployment, engine: Engine) -> None:
    changed = changed_engine(deployment, engine.facts, engine.kv, Key.TP, Key.PP, Key.KV_DTYPE)
    facts, layout = (changed or engine).facts, (changed or engine).sharding
    labels = deployment_labels(deployment, engine)
    if layout:
        guess = "" if facts.stated(Key.TP) else " (assumed)"
        labels.append(f"{layout.attention} · TP {layout.tp} × PP {layout.pp}{guess}")
    answer = sharding_line(layout) if layout else "The layout is unknown"
    header(
        view,
        "Sharding" + (" · what if" if changed else ""),
        answer,
        labels,
        "error" if layout and layout.problem else "",
    )
    source_notices(view.report.sources)
    tp = engine.facts.stated(Key.TP)
    for finding in view.report.findings:
        if tp and not changed and finding.severity is not Severity.INFO and tp.evidence in finding.evidence:
            show(tag("div.notice", badge(finding.severity, finding.severity.capitalize()), finding.title))

    picture, side = st.columns([4, 1], gap="medium")
    with side:
        engine_picker(view.report)
        if Key.HEADS in facts:
            show(section("What if"))
            controls.size("tp", "Tensor parallel", engine.facts.count(Key.TP), (1, 2, 3, 4, 6, 8, 16))
        if Key.HEADS in facts and get_runtime(deployment.runtime).has_pipeline_stages:
            controls.size("pp", "Pipeline parallel", engine.facts.count(Key.PP), (1, 2, 3, 4, 8))
        if changed:
            st.button("Reset", icon=":material/undo:", on_click=controls.reset)
    with picture:
        if not layout:
            show(tag("p.lead", why_no_sharding(facts)))
            return
        if layout.valid:
            rows = len(layout.ranks[:MOST_ROWS])
            draw(heads_by_rank(layout), 100 + rows * (46 if rows <= 4 else 30), "sharding")
            if rows < len(layout.ranks):
                show(tag("p.muted", f"The first {rows} of {len(layout.ranks):,} GPUs."))
        else:
            show(tag("p.lead", "No GPU gets a share. The table shows the layouts that work."))

    show(section("Other layouts"), layout_grid(layouts(deployment.runtime, facts), layout))
    if layout.valid:
        left, right = st.columns(2, gap="large")
        with left:
            show(section("The arithmetic"), steps_table(layout.steps))
        with right:
            headings = ("GPU", "Layers", "Query heads", "KV heads", "KV per token")
            show(section("By GPU"), table(headings, (row(rank_cells(rank)) for rank in layout.ranks[:MOST_ROWS])))


view = current_view()
if found := chosen_engine(view.report):
    page(view, *found)
else:
    what = "Hand over an engine's config.json, or a model's config.json and its launch command."
    ask_for_engine(view, "Sharding", "What does each GPU hold?", what, "before-launch")
