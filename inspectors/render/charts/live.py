"""GPUs and servers, now and over time."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go

from inspectors.facts.live.health import GpuUse, Use
from inspectors.facts.live.readings import Latency
from inspectors.facts.units import GIB
from inspectors.render.charts.style import plain
from inspectors.render.colours import (
    ERROR,
    FREE,
    KV,
    OK,
    ON_FREE,
    ON_LIGHT,
    OVERHEAD,
    PROCESS,
    SERIES,
    USE_COLOURS,
    WASTE,
)
from inspectors.render.sentences.live_wording import part_name, part_size

_MIN_SPAN = pd.Timedelta(minutes=1)


def memory_bars(gpus: Sequence[GpuUse]) -> go.Figure:
    """An estimate is hatched, and its size has a ≈ before it."""
    figure, starts = go.Figure(), dict.fromkeys(gpus, 0)
    bars: dict[Use, list[tuple[str, float, float, str, bool]]] = {use: [] for use in Use}
    for each in gpus:
        for part in each.parts:
            holder = f"{part.holder}: " if len(each.servers) > 1 and part.holder not in (None, part_name(part)) else ""
            text = f"{plain(holder + part_name(part))}{'<br>' if len(gpus) <= 8 else ' '}{part_size(part)}"
            label = f"<b>{plain(each.gpu.label)}</b>"
            bars[part.use].append((label, starts[each] / GIB, part.bytes / GIB, text, part.estimated))
            starts[each] += part.bytes
    for use, own in bars.items():
        if not own:
            continue
        labels, bases, sizes, texts, estimates = zip(*own, strict=True)
        name = use[0].upper() + use[1:]
        hatch = {
            "shape": ["/" if estimated else "" for estimated in estimates],
            "solidity": 0.12,
            "fillmode": "overlay",
            "fgopacity": 0.3,
        }
        figure.add_bar(
            name=f"{name} (estimated)" if all(estimates) else name,
            y=labels,
            base=bases,
            x=sizes,
            orientation="h",
            marker={"color": USE_COLOURS[use], "pattern": hatch, "line": {"color": FREE, "width": 1}},
            text=texts,
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            textfont_color={Use.FREE: ON_FREE, Use.KV_IDLE: ON_LIGHT, Use.RUNTIME: ON_LIGHT}.get(use),
            hoverinfo="text",
        )
    order = [f"<b>{plain(each.gpu.label)}</b>" for each in gpus]
    figure.update_xaxes(title="GiB", rangemode="tozero")
    figure.update_yaxes(autorange="reversed", categoryorder="array", categoryarray=order)
    return figure.update_layout(barmode="overlay", bargap=0.25, uniformtext={"minsize": 11, "mode": "hide"})


def _over_time(trend: pd.DataFrame, unit: str, top: float | None = None) -> go.Figure:
    first, last = trend.index[0], trend.index[-1]
    figure = go.Figure(layout={"showlegend": True, "hovermode": "x unified"})
    clock = "%H:%M" if (last - first).seconds > 240 else "%H:%M:%S"
    if (last - first).days:
        clock = "%m-%d %H:%M"
    figure.update_xaxes(type="date", range=[min(first, last - _MIN_SPAN), last], tickformat=clock, nticks=5)
    return figure.update_yaxes(title=unit, rangemode="tozero", range=[0, top * 1.04] if top else None)


def _line(figure: go.Figure, name: str, colour: str, values: "pd.Series[float] | None", dash: str = "solid") -> None:
    """A series that is unknown throughout is left out, so that it is not taken for zero."""
    if values is not None and values.notna().any():
        line = {"color": colour, "width": 2, "dash": dash}
        figure.add_scatter(name=plain(name), x=values.index, y=values, mode="lines", line=line)


def mark(figure: go.Figure, moment: float | None) -> go.Figure:
    if moment:
        x = pd.to_datetime(moment, unit="s")
        figure.add_shape(type="line", x0=x, x1=x, y0=0, y1=1, yref="paper", line={"color": OVERHEAD, "dash": "dot"})
    return figure


def each_gpu(trends: Mapping[str, pd.DataFrame], column: str, scale: float, unit: str, top: float | None) -> go.Figure:
    figure = _over_time(next(iter(trends.values())), unit, top)
    for number, (label, trend) in enumerate(trends.items()):
        _line(figure, label, SERIES[number % len(SERIES)], trend[column] * scale, ("solid", "dash", "dot")[number % 3])
    return figure.update_layout(showlegend=len(trends) <= 8)


def kv_usage(trend: pd.DataFrame) -> go.Figure:
    figure = _over_time(trend, "% of the pool", 100)
    _line(figure, "KV cache in use", KV, trend["kv_usage"] * 100)
    return figure.update_traces(fill="tozeroy" if trend["kv_usage"].notna().all() else None)


def queue(trend: pd.DataFrame) -> go.Figure:
    figure = _over_time(trend, "requests")
    _line(figure, "Running", PROCESS[0], trend["running"])
    _line(figure, "Waiting", WASTE, trend["waiting"], "dash")
    return figure


def rates(trend: pd.DataFrame) -> go.Figure:
    figure = _over_time(trend, "requests per second")
    _line(figure, "Finished", OK, trend["request_rate"])
    _line(figure, "Failed", ERROR, trend["failure_rate"], "dash")
    _line(figure, "Preempted", WASTE, trend["preemption_rate"], "dot")
    return figure


def tokens(trend: pd.DataFrame) -> go.Figure:
    figure = _over_time(trend, "tokens per second")
    _line(figure, "Generated", PROCESS[0], trend["generated_token_rate"])
    _line(figure, "Prompt", OVERHEAD, trend["prompt_token_rate"], "dash")
    return figure


def latency(trend: pd.DataFrame) -> go.Figure:
    figure = _over_time(trend, "seconds")
    _line(figure, "TTFT, p95", SERIES[1], trend.get(f"{Latency.FIRST_TOKEN} 0.95"))
    _line(figure, "In the model, mean", PROCESS[0], trend["compute_time"])
    _line(figure, "Queued, mean", WASTE, trend["queue_time"], "dash")
    return figure
