"""GPUs and servers, now and over the last minutes."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go

from inspectors.facts.readings import Gpu
from inspectors.facts.units import GIB, format_bytes
from pages.charts.style import ERROR, FREE, KV, OK, ON_FREE, OVERHEAD, PROCESS, SERIES, WASTE, plain

_SHORTEST_SPAN = pd.Timedelta(minutes=1)


def memory_bars(gpus: Sequence[Gpu]) -> go.Figure:
    figure, in_legend = go.Figure(), set()
    for gpu in gpus:
        parts = [
            ("Process", PROCESS[index % 2], process.used_bytes, plain(process.name or f"process {process.pid}"))
            for index, process in enumerate(gpu.processes)
        ]
        parts += [
            ("Used, holder unknown", WASTE, gpu.unattributed_bytes, "holder unknown"),
            ("Driver", OVERHEAD, gpu.reserved_bytes, "driver"),
            ("Free", FREE, gpu.free_bytes, "free"),
        ]
        for kind, colour, size, name in parts:
            if not size:
                continue
            figure.add_bar(
                name=kind,
                y=[f"<b>GPU {gpu.index}</b>"],
                x=[size / GIB],
                orientation="h",
                marker_color=colour,
                text=f"{name}<br>{format_bytes(size)}",
                textposition="inside",
                insidetextanchor="middle",
                textangle=0,
                textfont_color=ON_FREE if colour == FREE else None,
                hoverinfo="text",
                legendgroup=kind,
                showlegend=kind not in in_legend,
            )
            in_legend.add(kind)
    figure.update_xaxes(title="GiB").update_yaxes(autorange="reversed")
    return figure.update_layout(barmode="stack", bargap=0.25, uniformtext={"minsize": 11, "mode": "hide"})


def _over_time(trend: pd.DataFrame, unit: str, top: float | None = None) -> go.Figure:
    first, last = trend.index[0], trend.index[-1]
    figure = go.Figure(layout={"showlegend": True, "hovermode": "x unified"})
    figure.update_xaxes(type="date", range=[min(first, last - _SHORTEST_SPAN), last], tickformat="%H:%M:%S", nticks=5)
    return figure.update_yaxes(title=unit, rangemode="tozero", range=[0, top * 1.04] if top else None)


def _line(figure: go.Figure, name: str, colour: str, values: "pd.Series[float]", dash: str = "solid") -> None:
    """A series that is unknown throughout is left out, so that it is not taken for zero."""
    if values.notna().any():
        line = {"color": colour, "width": 2, "dash": dash}
        figure.add_scatter(name=name, x=values.index, y=values, mode="lines", line=line)


def _each_gpu(trends: Mapping[int, pd.DataFrame], column: str, scale: float, unit: str, top: float) -> go.Figure:
    figure = _over_time(next(iter(trends.values())), unit, top)
    for index, trend in trends.items():
        dash = ("solid", "dash", "dot")[index % 3]
        _line(figure, f"GPU {index}", SERIES[index % len(SERIES)], trend[column] * scale, dash)
    return figure


def gpu_memory(trends: Mapping[int, pd.DataFrame], largest_bytes: int) -> go.Figure:
    return _each_gpu(trends, "used_bytes", 1 / GIB, "memory used (GiB)", largest_bytes / GIB)


def gpu_utilization(trends: Mapping[int, pd.DataFrame]) -> go.Figure:
    return _each_gpu(trends, "utilization", 100, "utilisation (%)", 100)


def kv_usage(trend: pd.DataFrame) -> go.Figure:
    figure = _over_time(trend, "% of the pool", 100)
    _line(figure, "KV blocks in use", KV, trend["kv_usage"] * 100)
    return figure.update_traces(fill="tozeroy")


def queue(trend: pd.DataFrame) -> go.Figure:
    figure = _over_time(trend, "requests")
    _line(figure, "Active", PROCESS[0], trend["active_requests"])
    _line(figure, "Waiting in the engine", WASTE, trend["waiting_requests"], "dash")
    _line(figure, "Queued in Triton", OVERHEAD, trend["pending_requests"], "dot")
    return figure


def rates(trend: pd.DataFrame) -> go.Figure:
    figure = _over_time(trend, "requests per second")
    _line(figure, "Succeeded", OK, trend["successes_per_second"])
    _line(figure, "Failed", ERROR, trend["failures_per_second"], "dash")
    return figure


def latency(trend: pd.DataFrame) -> go.Figure:
    figure = _over_time(trend, "mean ms per request")
    _line(figure, "In the model", PROCESS[0], trend["compute_ms"])
    _line(figure, "In Triton's queue", WASTE, trend["queue_ms"], "dash")
    return figure
