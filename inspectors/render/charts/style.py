"""What all charts share."""

from html import escape

import plotly.graph_objects as go


def plain(text: str) -> str:
    """Plotly reads a little HTML, and `%{…}`, in every label."""
    return escape(text, quote=False).replace("%{", "%&#123;")


def finished(figure: go.Figure, height: int) -> go.Figure:
    """By assignment, which is several times quicker than Plotly's update_* calls.

    Margins grow to fit the labels, for which the browser draws the chart again. A figure's own can spare it that.
    """
    layout = figure.layout
    layout.height, layout.dragmode, layout.font.size = height, False, 13
    layout.margin = {"l": 4, "r": 8, "t": 30, "b": 4} | layout.margin.to_plotly_json()
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"}
    layout.legend = layout.legend.to_plotly_json() | legend
    for axis in (*figure.select_xaxes(), *figure.select_yaxes()):
        axis.automargin = axis.fixedrange = True
    return figure


def buttons(name: str) -> dict[str, object]:
    return {"displaylogo": False, "modeBarButtons": [["toImage"]], "toImageButtonOptions": {"filename": name}}
