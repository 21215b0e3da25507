"""Two what-ifs side by side."""

import streamlit as st

from inspectors.render.charts.kv import waterfall
from inspectors.render.charts.sharding import MAX_ROWS, memory_by_rank
from inspectors.render.html.markup import card, row, table, tag
from inspectors.render.sentences.wording import comparison, kv_line, sharding_line, what_differs
from pages.widgets.drawing import draw, show
from pages.widgets.engines import WhatIfEngine


def compare(first: WhatIfEngine, second: WhatIfEngine, by_rank: bool = False) -> None:
    budgets = [shown.engine.kv for shown in (first, second) if shown.engine.kv]
    widest = max(budget.total_bytes or budget.free_bytes or budget.kv_memory_bytes or 0 for budget in budgets)
    labels = what_differs((first.deployment, first.engine), (second.deployment, second.engine))
    for name, label, shown, budget, column in zip("AB", labels, (first, second), budgets, st.columns(2), strict=True):
        layout = shown.engine.sharding
        with column:
            answer = sharding_line(layout) if layout and (by_rank or not layout.valid) else kv_line(budget)
            show(tag("div.cards", card(name, label, answer, "chosen" if name == "B" else "plain")))
            if by_rank and layout and layout.valid and layout.weights_from:
                draw(
                    memory_by_rank(layout, budget.kv_memory_bytes),
                    100 + 26 * len(layout.ranks[:MAX_ROWS]),
                    f"ranks-{name}",
                )
            elif not by_rank and (budget.free_bytes is not None or budget.kv_memory_bytes is not None):
                draw(waterfall(budget, widest), 260, f"kv-waterfall-{name}")
    show(table(("", "A", "B", "B against A"), map(row, comparison(*budgets))))
