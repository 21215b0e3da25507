"""An ensemble's steps, and the start-up timeline."""

import plotly.graph_objects as go

from inspectors.facts.deployment import ModelLoad
from inspectors.facts.served import ServedModel
from inspectors.render.charts.style import plain
from inspectors.render.colours import ERROR, FREE, OK, OVERHEAD, WEIGHTS

_REQUEST, _RESPONSE = -1, -2
_OTHER_STEP = "#5b6b82"


def _edges(ensemble: ServedModel) -> dict[tuple[int, int], list[str]]:
    """The tensors that go from one step to another, or from the request, or to the response."""
    makers = {link.wire: index for index, step in enumerate(ensemble.steps) for link in step.outputs}
    edges: dict[tuple[int, int], list[str]] = {}
    for index, step in enumerate(ensemble.steps):
        for link in step.inputs:
            edges.setdefault((makers.get(link.wire, _REQUEST), index), []).append(link.wire)
    for name in ensemble.outputs:
        if name in makers:
            edges.setdefault((makers[name], _RESPONSE), []).append(name)
    return edges


def ensemble_graph(ensemble: ServedModel, llms: set[str | None]) -> go.Figure:
    edges, steps = _edges(ensemble), range(len(ensemble.steps))
    depth = {_REQUEST: 0, **dict.fromkeys(steps, 1)}
    for _ in steps:  # one pass for each step, so that a cycle ends too
        for start, end in edges:
            if end != _RESPONSE and start != end:
                depth[end] = max(depth[end], depth[start] + 1)
    depth[_RESPONSE] = max(depth.values()) + 1
    places = {}
    for node, column in depth.items():
        peers = [other for other in depth if depth[other] == column]
        places[node] = column, (len(peers) - 1) / 2 - peers.index(node)

    figure = go.Figure()
    for (start, end), tensors in edges.items():
        (x0, y0), (x1, y1) = places[start], places[end]
        bend = 0.5 if x1 - x0 > 1 else 0  # over the steps that it skips
        figure.add_scatter(
            x=[x0, (x0 + x1) / 2, x1],
            y=[y0, (y0 + y1) / 2 + bend, y1],
            mode="lines+markers",
            line={"color": OVERHEAD, "width": 1.5, "shape": "spline"},
            marker={"symbol": "triangle-right", "size": [0, 11, 0]},
            hovertext=plain(", ".join(tensors)),
            hoverinfo="text",
        )
    for node, (x, y) in places.items():
        name = {_REQUEST: "request", _RESPONSE: "response"}.get(node) or ensemble.steps[node].model
        step_colour = WEIGHTS if name in llms else _OTHER_STEP
        colour = OVERHEAD if node in (_REQUEST, _RESPONSE) else step_colour
        figure.add_annotation(
            x=x, y=y, text=plain(name), showarrow=False, bgcolor=colour, borderpad=7, font_color="white"
        )
    height = max(y for _, y in places.values())
    figure.update_xaxes(visible=False, range=[-0.5, depth[_RESPONSE] + 0.5])
    return figure.update_yaxes(visible=False, range=[-height - 0.35, height + 0.7]).update_layout(showlegend=False)


def _load_label(load: ModelLoad) -> tuple[str, str]:
    """Its colour and its text."""
    if load.ended is None:
        return FREE, "no end in the log"
    seconds = load.ended - load.began
    return (ERROR, f"failed after {seconds:,.1f} s") if load.failed else (OK, f"ready in {seconds:,.1f} s")


def timeline(loads: list[ModelLoad]) -> go.Figure:
    origin = min(load.began for load in loads)
    last = max(max(load.ended or load.began for load in loads), origin + 1)
    seconds = [(last if load.ended is None else load.ended) - load.began for load in loads]
    labels = [_load_label(load) for load in loads]
    figure = go.Figure(
        go.Bar(
            y=[plain(load.model) for load in loads],
            base=[load.began - origin for load in loads],
            x=seconds,
            orientation="h",
            marker_color=[colour for colour, _ in labels],
            text=[text for _, text in labels],
            textposition="outside",
            cliponaxis=False,
            hoverinfo="y+text",
        )
    )
    figure.update_xaxes(title="seconds since the first model began to load", range=[0, (last - origin) * 1.65])
    return figure.update_yaxes(autorange="reversed", type="category").update_layout(bargap=0.35)
