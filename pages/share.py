"""What do I post?"""

import time
from functools import partial
from typing import NamedTuple

import streamlit as st

from inspectors.facts.units import plural
from inspectors.render import digest
from inspectors.render.capture import Capture
from inspectors.render.html.markup import section, tag
from inspectors.share.capture import capture
from inspectors.share.exports import MEDIA_TYPES, render
from inspectors.share.redaction.redactor import Masked, Redactor
from pages.state.cache import cached
from pages.state.masking import is_masking
from pages.state.view import Tab, View, current_tab, current_view
from pages.state.workspace import Workspace, current_workspace
from pages.widgets.add_sources import ask_for_sources
from pages.widgets.drawing import show
from pages.widgets.header import header, question, source_notices
from pages.widgets.held_back import show_held_back

CACHE_SECONDS = 20
"""An export of live sources is made again after this time."""
_BUTTONS = {".png": "Picture", ".md": "Text", ".html": "Page with charts", ".json": "Snapshot"}


class Exports(NamedTuple):
    made: Capture
    masked: list[Masked]
    picture: bytes
    text: str


class ExportChoice(NamedTuple):
    """All that an export depends on."""

    tab: Tab
    words: tuple[str, ...]
    kept: tuple[str, ...]
    redact: bool

    def exports(self) -> Exports:
        def make() -> Exports:
            view, redactor = self.tab.view(), Redactor(self.words, self.kept, secrets_only=not self.redact)
            made = capture(view.gathered, view.report, view.time, redactor, view.sample)
            return Exports(made, redactor.masked, render(made, ".png"), render(made, ".md").decode())

        return cached(("share", self.tab.key, self.words, self.kept, self.redact), CACHE_SECONDS, make)

    def narrowed(self, workspace: Workspace, redact: bool) -> "ExportChoice":
        """Leaves out what has been removed or masked since the page was drawn, in this tab or in another."""
        return ExportChoice(
            self.tab._replace(entries=tuple(each for each in self.tab.entries if each in workspace.entries)),
            tuple(dict.fromkeys(self.words + workspace.words)),
            tuple(each for each in self.kept if each in workspace.kept),
            self.redact or redact or workspace.masking,
        )


@st.fragment(run_every=1)
def follow_other_tabs(drawn: ExportChoice) -> None:
    """The text can be copied from the page too, so it must not outlive its sources."""
    if drawn.narrowed(current_workspace(), drawn.redact) != drawn:
        st.rerun()


def set_words() -> None:
    typed = (word.strip() for word in st.session_state["words"].split(","))
    current_workspace().words = tuple(dict.fromkeys(filter(None, typed)))


def page(view: View) -> None:
    workspace, latest = current_workspace(), st.session_state.setdefault("latest", {})
    redact = latest["redact"] = st.session_state.get("redact", True) or is_masking()
    choice = ExportChoice(current_tab(), workspace.words, workspace.kept, redact)

    def download(ending: str) -> bytes:
        return render(choice.narrowed(workspace, latest["redact"]).exports().made, ending)

    made, masked, picture, text = choice.exports()
    held = f"{plural(len(masked), 'value')} held back" if masked else "everything in it is public"
    header(view, "Share", f"Ready to post: {held}" if redact else "Not redacted: only secrets are masked")
    source_notices(view.report.sources)
    day = time.strftime("%Y-%m-%d-%H%M", time.gmtime(made.snapshot.time))
    with st.container(horizontal=True, key="downloads"):
        for ending, title in _BUTTONS.items():
            name, kind = f"servescope-{day}{ending}", MEDIA_TYPES[ending]
            st.download_button(
                title, partial(download, ending), name, kind, on_click="ignore", icon=":material/download:"
            )
    left, right = st.columns([3, 2], gap="large")
    with left, st.container(border=True):
        st.image(picture, width="stretch", output_format="PNG")
    with right:
        show_held_back(masked, text)
        label, typed = "More words to mask, with commas between", ", ".join(choice.words)
        st.text_input(label, typed, key="words", on_change=set_words, type="password" if is_masking() else "default")
        st.toggle("Keep only what is known to be public", True, key="redact", disabled=is_masking())
        if missing := digest.still_missing(made.report):
            show(section("A maintainer will ask for"), tag("ul", *(tag("li", want) for want in missing)))
    show(section("The text", f"{len(text):,} characters of Markdown; the button at its corner copies it"))
    st.code(text, "markdown", wrap_lines=True, height=420)
    follow_other_tabs(choice)


view = current_view()
if view.report.deployments or view.report.gpus or view.report.findings:
    page(view)
else:
    question(view, "Share", "What do I post?")
    ask_for_sources(
        "Add a log or a server. You get a picture and a text for an issue thread, with private values masked.",
        "failed-start",
        "starved-cache",
    )
