"""The dashboard's entry point: its pages, and the guard in front of them."""

import streamlit as st
from starlette.middleware import Middleware

from pages.state.access import Guard
from pages.state.startup import lifespan
from pages.widgets.frame import draw_frame


def main() -> None:
    pages = [
        st.Page("pages/diagnosis.py", title="Diagnosis", icon=":material/stethoscope:", default=True),
        st.Page("pages/engine.py", title="Engine", icon=":material/settings:", url_path="engine"),
        st.Page("pages/kv.py", title="KV budget", icon=":material/waterfall_chart:", url_path="kv"),
        st.Page("pages/sharding.py", title="Sharding", icon=":material/grid_view:", url_path="sharding"),
        st.Page("pages/gpus.py", title="GPUs", icon=":material/memory:", url_path="gpus"),
        st.Page("pages/servers.py", title="Servers", icon=":material/dns:", url_path="servers"),
    ]
    page = st.navigation(pages, position="hidden")
    draw_frame(pages, page)
    page.run()


# Given a script and not a function, Streamlit would serve a cold link to pages/ without running this file.
app = st.App(main, lifespan=lifespan, middleware=[Middleware(Guard)])

if __name__ == "__main__":
    app.run()
