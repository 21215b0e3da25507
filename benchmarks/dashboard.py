"""The dashboard in Chromium against a bare Streamlit page with one Plotly chart, and under 20 visitors at once.

Run it as `python -m benchmarks.dashboard`. The two take turns, and each figure is a median. A redraw lasts from the key
press until the main chart holds the new figures.
"""

import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.live import timed
from inspectors.render.assets import ASSETS
from tests.rigs import dashboard
from tests.rigs.visitor import errors_of_a_crowd

ROUNDS, VISITORS = 7, 20
BARE = """
import plotly.graph_objects as go
import streamlit as st

share = st.slider("Memory fraction", 0.01, 1.0, 0.9, 0.01)
st.title(f"{share:.2f}")
st.plotly_chart(go.Figure(go.Bar(x=[share, 1], y=["a", "b"], text=[f"{share:.2f}", "1"], orientation="h")))
"""


def bare_command(port):
    flags = ["--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"]
    flags += ["--logger.hideWelcomeMessage=true"]  # which would look up this machine's public address
    return [sys.executable, "-m", "streamlit", "run", "bare.py", f"--server.port={port}", *flags]


def paint_and_redraw(browser, url):
    """For a new visitor, with nothing in the browser's cache."""
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    paint = timed(lambda: (page.goto(url), page.locator(".js-plotly-plot .bartext").first.wait_for()))
    chart, redraws = "document.querySelector('.js-plotly-plot')?.textContent", []
    page.get_by_role("slider").focus()
    for _ in range(5):
        dashboard.settle(page).wait_for_timeout(500)
        before = page.evaluate(chart)

        def move(before=before):
            page.keyboard.press("ArrowLeft")
            page.wait_for_function(f"before => ({chart} ?? before) !== before", arg=before)

        redraws.append(timed(move))
    page.close()
    return paint, median(redraws)


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "bare.py").write_text(BARE)
        bare = stack.enter_context(dashboard.serve(folder, command=bare_command))
        live = stack.enter_context(dashboard.serve(folder, ASSETS / "samples/starved-cache"))
        browser, urls = stack.enter_context(dashboard.chromium()), (f"{live.url}/kv?max_kv_tokens=none", bare.url)
        first, *turns = [[paint_and_redraw(browser, url) for url in urls] for _ in range(ROUNDS + 1)]
        ratios = {"the first paint after the server starts": first[0][0] / first[1][0]}
        for index, name in enumerate(("a later visitor's first paint", "a slider's redraw")):
            ratios[name] = median(ours[index] for ours, _ in turns) / median(theirs[index] for _, theirs in turns)
        for name, ratio in ratios.items():
            print(f"{ratio:5.2f} × a bare page (at most 2)   {name}, on the KV page", flush=True)
        errors = errors_of_a_crowd(live.url, VISITORS)
        print(f"{len(errors)} errors with {VISITORS} visitors at once, each on every page", *errors, sep="\n")
    return int(bool(errors) or max(ratios.values()) > 2)


if __name__ == "__main__":
    sys.exit(main())
