"""The one place where sources are added, and what an empty page offers."""

from collections.abc import Mapping, Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from inspectors.facts.safe_text import safe
from inspectors.planning.layouts import MAX_GPUS
from inspectors.render.html.markup import tag
from inspectors.sources.streams import read_bytes
from pages.state.identity import current_browser
from pages.state.samples import SAMPLES
from pages.state.uploads import Upload, add_files, add_folders, is_launch
from pages.state.workspace import Entry, current_workspace, entry_for
from pages.widgets import controls
from pages.widgets.drawing import show
from pages.widgets.hardware import add_gpus
from pages.widgets.progress import progress_bar

_FOR_VISITORS = (
    "You came in with the token, so this dashboard reads only the paths and servers that it was started with. "
    "Paste or upload your files instead, or start it with `servescope PATH_OR_ADDRESS`."
)
_REPLACED = "This launch file replaced the earlier one of the same name. To keep both, upload on the Compare page."
_PLAN_PARAMETERS = ("view", "runtime", "version", "gpu", "gpus", "max_len", "seqs")
"""These stay in the address when a source is added. The other what-ifs applied to the earlier sources."""


def _add(entry: Entry) -> None:
    current_workspace().add(entry)
    _added([entry])


def _added(entries: list[Entry]) -> None:
    # New keys empty the widgets, and let Streamlit drop the uploads.
    st.session_state["added"] = st.session_state.get("added", 0) + 1
    planned = st.query_params.to_dict() if st.query_params.get("view") == "plan" else {}
    if planned and any(map(is_launch, entries)):
        # The step after a plan is to check its launch file, for the same GPUs.
        if "gpu" in planned and "gpus" in planned:
            add_gpus(planned["gpu"], controls.counted("gpus", 1, MAX_GPUS))
        st.switch_page("pages/diagnosis.py", query_params={"mask": "1"} if "mask" in planned else {})
    controls.clear_settings(**{name: planned[name] for name in _PLAN_PARAMETERS if name in planned})
    st.rerun()


def _contents(uploads: Sequence[UploadedFile]) -> list[Upload]:
    return [(safe(upload.name), upload.getvalue()) for upload in uploads]


def _is_comparing() -> bool:
    return (st.context.url or "").rstrip("/").endswith("/compare")


def add_sources(place: str, first: str = "Paste") -> None:
    workspace, key = current_workspace(), f"{place}-{st.session_state.get('added', 0)}"
    paste, files, folder, path, server = st.tabs(["Paste", "Files", "Folder", "Path", "Server"], default=first)

    with paste, st.form(f"paste-{key}", border=False):
        hint = "Paste a log, a config.pbtxt, an engine's config.json, a command or a whole issue report, in any mix."
        text = st.text_area("Text", placeholder=hint, height=170, label_visibility="collapsed")
        if st.form_submit_button("Read the text", type="primary") and text.strip():
            label = workspace.unused_label("paste")
            _add(Entry(label, read_bytes(label, text.encode(errors="replace"))))

    if uploads := files.file_uploader(
        "Drop logs, configs, scripts or requests", accept_multiple_files=True, key=f"files-{key}"
    ):
        entries, replaced = add_files(workspace, _contents(uploads), replace_launch=not _is_comparing())
        if replaced:
            st.toast(_REPLACED, duration="long")
        _added(entries)

    prompt = "Upload a folder, such as a model repository. For one that holds engines or weights, use Path."
    if uploads := folder.file_uploader(prompt, accept_multiple_files="directory", key=f"folder-{key}"):
        _added(add_folders(workspace, _contents(uploads)))

    if not current_browser().is_owner:
        for tab in (path, server):
            tab.caption(_FOR_VISITORS)
        return

    with path, st.form(f"path-{key}", border=False):
        label = "File or folder on this machine, hf://org/name, pid://N, docker://NAME or k8s://NAMESPACE/POD"
        typed = st.text_input(label, placeholder="/srv/model_repository").strip().strip("'\"")
        if st.form_submit_button("Read the path", type="primary") and typed:
            with progress_bar():
                entry = entry_for(typed, None, workspace.entries)
            _add(entry)

    with server, st.form(f"server-{key}", border=False):
        left, right = st.columns(2)
        address = left.text_input(
            "A server's or a DCGM exporter's address", placeholder="http://localhost:8000 or grpc://localhost:8001"
        ).strip()
        metrics = right.text_input(
            "Metrics page, unless on the standard ports", placeholder="http://localhost:8002"
        ).strip()
        if st.form_submit_button("Watch the server", type="primary") and address:
            _add(entry_for(address if "://" in address else f"http://{address}", metrics or None, workspace.entries))


def offer_samples(*names: str, titles: Mapping[str, str] = SAMPLES) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Or open a sample:", width="content")
        for name in names or SAMPLES:
            if st.button(titles[name], icon=":material/science:", key=f"sample-{name}-{bool(names)}"):
                controls.clear_settings(sample=name)
                st.rerun()


@st.dialog("Add sources", width="large")
def add_sources_dialog() -> None:
    add_sources("dialog")
    offer_samples()


def ask_for_sources(what: str, *samples: str, first: str = "Paste") -> None:
    """The body of a page that has nothing to show."""
    show(tag("p.lead", what))
    add_sources("page", first)
    offer_samples(*samples)
