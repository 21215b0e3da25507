"""The KV budget's pictures."""

import plotly.graph_objects as go

from inspectors.facts.results.budget import KvBudget, MemoryPart, SettingAdvice
from inspectors.facts.units import GIB, format_bytes, format_rough, plural
from inspectors.render.charts.style import plain
from inspectors.render.colours import ERROR, FREE, KV, ON_FREE, OVERHEAD, WEIGHTS


def _rough(size: int) -> str:
    return format_rough(size).replace("about ", "≈")


def _merged(parts: list[MemoryPart], total: int) -> list[MemoryPart]:
    """Estimates too small to see share one bar. The arithmetic lists each."""
    small = [part for part in parts[1:] if part.estimated and part.bytes < total / 100]
    if len(small) < 2:
        return parts
    return [
        *(part for part in parts if part not in small),
        MemoryPart("Smaller overheads", sum(p.bytes for p in small), True),
    ]


def waterfall(budget: KvBudget, widest: int = 0) -> go.Figure:
    """From the GPU's memory, or the free part of it, down to the pool. `widest` gives two pictures one scale."""
    pool, free = budget.kv_memory_bytes or 0, budget.free_bytes
    bars: list[tuple[str, int, int, str, str]] = []  # name, bottom, size, colour, label
    if budget.total_bytes:
        level = budget.total_bytes
        bars.append(("GPU memory", 0, level, FREE, format_bytes(level)))
        for part in _merged(budget.taken, budget.total_bytes):
            level -= part.bytes
            colour = WEIGHTS if part.name.startswith("Weights") else OVERHEAD
            size = _rough(part.bytes) if part.estimated and colour == OVERHEAD else format_bytes(part.bytes)
            bars.append((part.name, level, part.bytes, colour, f"− {size}"))
    if free is not None and free < 0:
        bars.append(("Missing", free, -free, ERROR, _rough(-free)))
    elif free is not None and not budget.spare_range:
        bars.append(("Free after loading", 0, free, FREE, format_bytes(free)))
    state = sum(part.bytes for part in budget.pools if part.unit == "slot")
    if free is not None and budget.kv_memory_bytes is not None and (unused := free - pool - state) > 0:
        bars.append(("Left unused", pool + state, unused, FREE, f"− {format_bytes(unused)}"))
    if state:
        bars.append(("Recurrent state", pool, state, KV, f"− {format_bytes(state)}"))
    if budget.kv_memory_bytes is not None:
        blocks = f": {plural(budget.blocks, 'block')}" if budget.blocks is not None and not widest else ""
        bars.append((f"<b>KV pool{blocks}</b>", 0, pool, KV, f"<b>{format_bytes(pool)}</b>"))

    names, bottoms, sizes, colours, labels = zip(*bars, strict=True)
    tops = [bottom + size for bottom, size in zip(bottoms, sizes, strict=True)]
    left, right = min(*bottoms, 0), max(*tops, widest, 1)
    # A short bar's label goes beyond its end, so each bar runs towards the side with more room.
    spans = [(top, low) if low - left > right - top else (low, top) for low, top in zip(bottoms, tops, strict=True)]
    trace = go.Bar(
        y=names,
        x=[(end - start) / GIB for start, end in spans],
        base=[start / GIB for start, _ in spans],
        orientation="h",
        marker={"color": colours, "line": {"color": colours, "width": 1}},
        text=labels,
        textposition=["inside" if size > (right - left) / 2 else "outside" for size in sizes],
        textangle=0,
        constraintext="none",
        insidetextfont={"color": [ON_FREE if colour == FREE else "white" for colour in colours]},
        cliponaxis=False,
        hoverinfo="y+text",
    )
    layout = {
        "xaxis": {"title": "GiB on one GPU", "range": [left / GIB, right / GIB], "showgrid": True},
        "yaxis": {"autorange": "reversed"},
        "margin": {"l": 16 + 6 * max(len(name.removeprefix("<b>").removesuffix("</b>")) for name in names), "b": 64},
        "bargap": 0.3,
    }
    return go.Figure(trace, layout)


def servers_on_a_gpu(advice: list[SettingAdvice], total: int) -> go.Figure:
    figure, level = go.Figure(), 0
    for number, item in enumerate(advice, 1):
        cache, held = item.kv_memory_bytes or 0, item.held_bytes or 0
        for name, size, colour in (("Weights and overheads", held - cache, WEIGHTS), ("KV cache", cache, KV)):
            label, text = plain(f"{number}. {item.model}"), format_bytes(size)
            bar = go.Bar(name=name, y=[label], x=[size / GIB], base=[level / GIB], orientation="h", text=[text])
            figure.add_trace(bar.update(marker_color=colour, showlegend=number == 1, hoverinfo="name+text"))
            level += size
    rest = max(total - level, 0)
    figure.add_bar(
        y=["Left"],
        x=[rest / GIB],
        base=[level / GIB],
        orientation="h",
        marker_color=FREE,
        text=[format_bytes(rest)],
        textposition="outside",
        showlegend=False,
        hoverinfo="text",
    )
    figure.update_xaxes(title="GiB on one GPU", range=[0, total / GIB * 1.14]).update_yaxes(autorange="reversed")
    return figure.update_layout(barmode="overlay", bargap=0.3)
