"""Which heads each GPU holds."""

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from inspectors.facts.results.sharding import Rank, Sharding
from inspectors.facts.units import GIB, format_bytes, plural
from inspectors.render.colours import KV, ON_LIGHT, WASTE, WEIGHTS
from inspectors.render.sentences.wording import span

MAX_ROWS = 32
_GAP = 0.08


def _label(rank: Rank) -> str:
    return f"<b>GPU {rank.rank}</b>  layers {span(rank.first_layer, rank.layers)}"


def _cells(name: str, colour: str, cells: list[tuple[Rank, int]], numbered: bool, hatched: bool = False) -> go.Bar:
    return go.Bar(
        name=name,
        y=[_label(rank) for rank, _ in cells],
        base=[head - 0.5 + _GAP / 2 for _, head in cells],
        x=[1 - _GAP] * len(cells),
        orientation="h",
        marker={"color": colour, "pattern": {"shape": "/" if hatched else "", "fillmode": "overlay", "solidity": 0.08}},
        text=[f"{head} (copy)" if hatched else str(head) for _, head in cells] if numbered else None,
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        textfont={"color": ON_LIGHT if hatched else "white"},
        hovertext=[f"{name} {head} on GPU {rank.rank}" for rank, head in cells],
        hoverinfo="text",
    )


def heads_by_rank(layout: Sharding) -> go.Figure:
    """A row for each GPU and a column for each head, so that copies stand one above the other."""
    ranks = layout.ranks[:MAX_ROWS]
    kv_width = 0.5 if layout.kv_heads > 16 else 0.36
    figure = make_subplots(1, 2, shared_yaxes=True, column_widths=[1 - kv_width, kv_width], horizontal_spacing=0.04)
    queries = [(rank, rank.first_query_head + index) for rank in ranks for index in range(rank.query_heads)]
    keys = [(rank, rank.first_kv_head + index) for rank in ranks for index in range(rank.kv_heads)]
    numbered = layout.kv_heads <= 16
    figure.add_trace(_cells("Query head", WEIGHTS, queries, layout.heads <= 32 and numbered), 1, 1)
    figure.add_trace(_cells("KV head", KV, [cell for cell in keys if not cell[0].copy], numbered), 1, 2)
    if copies := [cell for cell in keys if cell[0].copy]:
        figure.add_trace(_cells("Copy of a KV head", WASTE, copies, numbered, hatched=True), 1, 2)
    for column, count, name in ((1, layout.heads, "query"), (2, layout.kv_heads, "KV")):
        title = "MLA cache" if name == "KV" and layout.attention == "MLA" else plural(count, f"{name} head")
        figure.update_xaxes(title=title, range=[-0.5, count - 0.5], dtick=max(count // 8, 1), row=1, col=column)
    figure.update_yaxes(autorange="reversed", categoryorder="array", categoryarray=[_label(rank) for rank in ranks])
    return figure.update_layout(barmode="overlay", bargap=0.22)


def memory_by_rank(layout: Sharding, pool_bytes: int | None) -> go.Figure:
    """Weights and, where its size is known, the KV pool, with the copies apart."""
    ranks = layout.ranks[:MAX_ROWS]
    pools = [pool or 0 for pool in layout.pools(pool_bytes)[:MAX_ROWS]]
    series = {
        "Weights": (WEIGHTS, [rank.weights_bytes or 0 for rank in ranks]),
        "KV pool": (KV, [0 if rank.copy else pool for pool, rank in zip(pools, ranks, strict=True)]),
        "Copy of a KV pool": (WASTE, [pool if rank.copy else 0 for pool, rank in zip(pools, ranks, strict=True)]),
    }
    figure = go.Figure(
        [
            go.Bar(
                name=name,
                y=[_label(rank) for rank in ranks],
                x=[size / GIB for size in sizes],
                orientation="h",
                marker={
                    "color": colour,
                    "pattern": {"shape": "/" if colour == WASTE else "", "fillmode": "overlay", "solidity": 0.08},
                },
                text=[format_bytes(size) if size else "" for size in sizes],
                textposition="inside",
                textfont={"color": ON_LIGHT if colour == WASTE else "white"},
                hoverinfo="name+text",
            )
            for name, (colour, sizes) in series.items()
            if any(sizes)
        ]
    )
    figure.update_xaxes(title="GiB").update_yaxes(autorange="reversed")
    return figure.update_layout(barmode="stack", bargap=0.22, showlegend=True)
