"""GPUs and servers, now and over the last minutes."""

from collections.abc import Sequence

import plotly.graph_objects as go

from inspectors.analysis.trends import Interval, find_model
from inspectors.facts.readings import Gpu, LiveModel, Machine, Server
from inspectors.facts.units import GIB, format_bytes
from pages.charts.style import ERROR, FREE, KV, OK, OVERHEAD, PROCESS, SERIES, WASTE, plain
from pages.widgets.header import clock

_SHORTEST_SPAN = 60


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
                hoverinfo="text",
                legendgroup=kind,
                showlegend=kind not in in_legend,
            )
            in_legend.add(kind)
    figure.update_xaxes(title="GiB").update_yaxes(autorange="reversed")
    return figure.update_layout(barmode="stack", bargap=0.25, uniformtext={"minsize": 11, "mode": "hide"})


def _over_time(times: Sequence[float], unit: str, top: float | None = None) -> go.Figure:
    first, last = min(times[0], times[-1] - _SHORTEST_SPAN), times[-1]
    figure = go.Figure(layout={"showlegend": True, "hovermode": "x unified"})
    figure.update_xaxes(type="date", range=[clock(first), clock(last)], tickformat="%H:%M:%S", nticks=5)
    return figure.update_yaxes(title=unit, rangemode="tozero", range=[0, top * 1.04] if top else None)


def _line(
    figure: go.Figure, name: str, colour: str, times: Sequence[float], values: Sequence[float | None], **more: object
) -> None:
    """A series that is unknown throughout is left out, so that it is not taken for zero."""
    if any(value is not None for value in values):
        dash = more.pop("dash", None)
        line = {"color": colour, "width": 2, "dash": dash}
        figure.add_scatter(name=name, x=[clock(time) for time in times], y=values, mode="lines", line=line, **more)


def gpu_trend(history: Sequence[Machine], utilization: bool) -> go.Figure:
    times, now = [machine.time for machine in history], history[-1].gpus
    top = 100 if utilization else max(gpu.total_bytes or 0 for gpu in now) / GIB
    figure = _over_time(times, "utilisation (%)" if utilization else "memory used (GiB)", top)
    for gpu in now:
        readings = (next((old for old in machine.gpus if old.index == gpu.index), None) for machine in history)
        raw = ((old.utilization if utilization else old.used_bytes) if old else None for old in readings)
        values = [None if value is None else value * 100 if utilization else value / GIB for value in raw]
        dash = ("solid", "dash", "dot")[gpu.index % 3]
        _line(figure, f"GPU {gpu.index}", SERIES[gpu.index % len(SERIES)], times, values, dash=dash)
    return figure


def kv_usage(history: Sequence[Server], model: LiveModel) -> go.Figure:
    times, readings = [server.time for server in history], [find_model(server, model) for server in history]
    figure = _over_time(times, "% of the pool", 100)
    shares = [None if not old or old.kv_usage is None else old.kv_usage * 100 for old in readings]
    _line(figure, "KV blocks in use", KV, times, shares, fill="tozeroy")
    return figure


def queue(history: Sequence[Server], model: LiveModel) -> go.Figure:
    times, readings = [server.time for server in history], [find_model(server, model) for server in history]
    figure = _over_time(times, "requests")
    _line(figure, "Active", PROCESS[0], times, [old.active_requests if old else None for old in readings])
    _line(
        figure,
        "Waiting in the engine",
        WASTE,
        times,
        [old.waiting_requests if old else None for old in readings],
        dash="dash",
    )
    _line(
        figure,
        "Queued in Triton",
        OVERHEAD,
        times,
        [old.pending_requests if old else None for old in readings],
        dash="dot",
    )
    return figure


def rates(intervals: Sequence[Interval]) -> go.Figure:
    times = [interval.time for interval in intervals]
    figure = _over_time(times, "requests per second")
    _line(figure, "Succeeded", OK, times, [interval.successes_per_second for interval in intervals])
    _line(figure, "Failed", ERROR, times, [interval.failures_per_second for interval in intervals], dash="dash")
    return figure


def latency(intervals: Sequence[Interval]) -> go.Figure:
    times = [interval.time for interval in intervals]
    figure = _over_time(times, "mean ms per request")
    _line(figure, "In the model", PROCESS[0], times, [interval.compute_ms for interval in intervals])
    _line(figure, "In Triton's queue", WASTE, times, [interval.queue_ms for interval in intervals], dash="dash")
    return figure
