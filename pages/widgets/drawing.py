"""Puts markup and charts on the page. All of it passes here, and so is masked when the visitor asks for that."""

from typing import Any
from urllib.parse import urlencode

# Loaded before any visitor comes: Plotly uses it from sys.modules, even while another thread is still importing it.
import pandas  # noqa: F401
import plotly.graph_objects as go
import plotly.io
import streamlit as st

from inspectors.render.charts.style import buttons, finished
from inspectors.render.html.markup import Html, Part, tag
from pages.state.access import base_path
from pages.state.masking import masked_screen

# Plotly copies the template with each figure, and most of Streamlit's is about kinds of chart that no page draws.
plotly.io.templates.default = go.layout.Template(layout={"colorway": plotly.io.templates["streamlit"].layout.colorway})


def show(*parts: Part) -> None:
    markup = tag("div.scope", *parts)
    st.html(screen.markup(markup) if (screen := masked_screen()) else markup)


def masked(text: str) -> str:
    """The text as a masked screen shows it, for a widget that takes no markup."""
    return screen.sentence(text) if (screen := masked_screen()) else text


def search_box(label: str, key: str, first: str = "", **options: Any) -> str:
    """Returns what was typed. On a masked screen the box shows it masked, once it has been entered."""
    typed: str = st.session_state.get(f"{key}-typed", first) if key in st.session_state else first
    st.session_state[f"{key}-typed"] = typed
    st.session_state[key] = screen.typed(typed) if (screen := masked_screen()) else typed

    def entered() -> None:
        st.session_state[f"{key}-typed"] = st.session_state[key]

    st.text_input(label, key=key, on_change=entered, **options)
    return typed


def draw(figure: go.Figure, height: int, key: str) -> None:
    if screen := masked_screen():
        figure = go.Figure(screen.chart(figure.to_dict()))
    st.plotly_chart(finished(figure, height), key=key, config=buttons(key))


def link(page: str, *children: Part, kind: str = "", **changes: str | None) -> Html:
    """A link to a page, with the current settings and these changes. None removes a setting."""
    settings = {name: value for name, value in (st.query_params.to_dict() | changes).items() if value is not None}
    # From /servescope, with no slash after it, a relative link would lead out of the dashboard.
    path = f"{base_path()}/{page}" if base_path() else page
    return tag(f"a.{kind}" if kind else "a", *children, href=f"{path}?{urlencode(settings)}", target="_self")
