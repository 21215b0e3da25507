"""The KV budget's pictures."""

import plotly.graph_objects as go

from inspectors.facts.budget import KvBudget
from inspectors.facts.units import GIB, format_bytes, plural
from pages.charts.style import FREE, KV, OVERHEAD, WEIGHTS


def waterfall(budget: KvBudget) -> go.Figure:
    """From the GPU's memory, or the free part of it, down to the pool."""
    pool, free = budget.kv_memory_bytes or 0, budget.free_bytes
    bars: list[tuple[str, int, int, str, str]] = []  # name, bottom, size, colour, label
    if budget.total_bytes:
        level = budget.total_bytes
        bars.append(("GPU memory", 0, level, FREE, format_bytes(level)))
        for part in budget.taken:
            level -= part.bytes
            colour = WEIGHTS if part.name.startswith("Weights") else OVERHEAD
            bars.append((part.name, level, part.bytes, colour, f"− {format_bytes(part.bytes)}"))
    if free is not None:
        bars.append(("Free after loading", 0, free, FREE, format_bytes(free)))
    if free is not None and budget.kv_memory_bytes is not None and free > pool:
        bars.append(("Left unused", pool, free - pool, OVERHEAD, f"− {format_bytes(free - pool)}"))
    if budget.kv_memory_bytes is not None:
        blocks = f" = {plural(budget.blocks, 'block')}" if budget.blocks is not None else ""
        bars.append(("KV pool", 0, pool, KV, f"<b>{format_bytes(pool)}{blocks}</b>"))

    names, bottoms, sizes, colours, labels = zip(*bars, strict=True)
    figure = go.Figure(
        go.Bar(
            y=names,
            x=[size / GIB for size in sizes],
            base=[bottom / GIB for bottom in bottoms],
            orientation="h",
            marker={"color": colours, "line": {"color": colours, "width": 1}},
            text=labels,
            textposition="outside",
            cliponaxis=False,
            hoverinfo="y+text",
        )
    )
    longest = max(bottom + size for bottom, size in zip(bottoms, sizes, strict=True)) / GIB
    figure.update_xaxes(title="GiB on one GPU", range=[0, max(longest * 1.2, pool / GIB * 1.55)], showgrid=True)
    return figure.update_yaxes(autorange="reversed").update_layout(bargap=0.3)


def concurrency(curve: list[tuple[int, int]], own_length: int | None, batch: int | None) -> go.Figure:
    figure = go.Figure(
        go.Bar(
            x=[f"{length:,}" for length, _ in curve],
            y=[count for _, count in curve],
            text=[f"<b>{count:,}</b>" if length == own_length else f"{count:,}" for length, count in curve],
            textposition="outside",
            cliponaxis=False,
            marker={"color": KV, "opacity": [1 if length == own_length else 0.5 for length, _ in curve]},
            hovertemplate="%{y:,} sequences of %{x} tokens<extra></extra>",
        )
    )
    if batch:
        figure.add_hline(batch, line={"dash": "dot", "color": OVERHEAD}, annotation_text=f"largest batch: {batch:,}")
    figure.update_xaxes(title="sequence length, prompt and output (tokens)", type="category")
    return figure.update_yaxes(title="sequences that fit at once", rangemode="tozero")
