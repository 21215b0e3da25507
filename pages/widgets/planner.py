"""The planner, a view of the KV and Sharding pages."""

import streamlit as st

from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.gpus import find_gpu
from inspectors.deployments.calculations import job_for, with_defaults
from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.results.planning import FitSuggestion, Plan, Planning
from inspectors.facts.units import ceil_div, format_bytes, format_estimate
from inspectors.planning.layouts import MAX_GPUS
from inspectors.planning.planner import plan
from inspectors.planning.question import ask_again
from inspectors.planning.settings import check_runtime
from inspectors.render.html.markup import noted, row, section, table, tag
from inspectors.render.sentences import wording
from pages.state.view import View
from pages.widgets import controls, what_ifs
from pages.widgets.drawing import masked, show
from pages.widgets.engines import engine_picker, notice
from pages.widgets.header import header

DEFAULT_GPU, DEFAULT_LENGTH, DEFAULT_SEQUENCES = "H100-80GB", 32768, 8
MAX_OPEN = 3
_PLAN_SETTINGS = (Key.RUNTIME_VERSION, Key.BACKEND, Key.GPU_NAME, Key.MAX_SEQ_LEN, Key.QUANTIZATION, Key.FRACTION)


def _open(planning: Planning, item: Plan) -> None:
    """Turns a plan into the what-ifs of the page's first view."""
    needed = ceil_div(planning.max_seqs or 1, item.replicas * item.dp * item.attention_dp)
    spans = job_for(planning.runtime, Facts()).sizing.batch_spans_pools
    sizes = {name: getattr(item, name) for name in ("pp", "dp", "ep", "dcp", "attention_dp")}
    settings = {"runtime": planning.runtime, "gpu": planning.gpu, "max_len": planning.max_len, "tp": item.tp}
    settings |= {"max_seqs": needed * (item.attention_dp if spans else 1), "kv_dtype": item.kv_dtype, "pp": item.pp}
    settings |= {name: size for name, size in sizes.items() if size > 1}
    removed = "view", "free_gib", "max_kv_tokens", "block_size", *sizes
    controls.change(*removed, **{name: str(value) for name, value in settings.items()})


def _apply(change: FitSuggestion) -> None:
    st.query_params["seqs" if change.setting == "max_seqs" else change.setting] = str(change.value)


def _show_plans(planning: Planning) -> None:
    for number, item in enumerate(planning.plans[:MAX_OPEN], 1):
        with st.container(border=True, gap="small"):
            with st.container(horizontal=True, vertical_alignment="center"):
                show(section(f"{number}. {wording.plan_title(item)}", wording.plan_capacity(item)))
                st.button("Details", key=f"open-{number}", on_click=_open, args=(planning, item))
            show(tag("div.note", " ".join([wording.plan_memory(item), *item.notes])))
            st.code(masked(item.command), "bash", wrap_lines=True)
    if rest := planning.plans[MAX_OPEN:]:
        rows = (
            row(
                (
                    noted(wording.plan_title(item), " ".join(item.notes)),
                    format_estimate(item.max_concurrency),
                    format_bytes(item.weights_bytes),
                    tag("details", tag("summary", "Command"), tag("pre", item.command)),
                )
            )
            for item in rest
        )
        show(section("These fit too"), table(("Layout", "Sequences", "Weights per GPU", ""), rows, "plans"))


def _show_changes(planning: Planning) -> None:
    lead = (
        "Any one of these changes makes it fit. The smallest is first."
        if planning.changes
        else "No single change is enough."
    )
    show(tag("p.lead", f"{planning.reason} {lead}"))
    for number, change in enumerate(planning.changes):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            show(noted(change.summary[0].upper() + change.summary[1:], f"Then {change.layout} fits."))
            st.button("Apply", key=f"apply-{number}", on_click=_apply, args=(change,))


def planner(view: View, page: str, views: dict[str, str], deployment: Deployment, engine: Engine) -> None:
    own = engine.facts
    gpu = found.name if (found := find_gpu(own.text(Key.GPU_NAME) or "")) else DEFAULT_GPU
    length = own.count(Key.MAX_SEQ_LEN)
    if not own.stated(Key.MAX_SEQ_LEN):
        length = min(own.count(Key.CONTEXT) or DEFAULT_LENGTH, DEFAULT_LENGTH)
    gpus = engine.sharding.gpus if engine.sharding else 1
    changes = {key: value for key, value in controls.changes().items() if key in _PLAN_SETTINGS}
    sequences = controls.counted("seqs", DEFAULT_SEQUENCES, 2**20)
    planning, refusal, facts = None, None, own
    try:
        check_runtime(controls.runtime())
        asked = {Key.GPU_NAME: gpu, Key.MAX_SEQ_LEN: length, Key.MAX_BATCH_SIZE: sequences, **changes}
        question = ask_again(deployment, engine, controls.runtime(), asked)
        facts = with_defaults(question.facts, question.runtime)
        planning = plan(question, controls.counted("gpus", gpus, MAX_GPUS))
    except (InputError, Unsizable) as error:
        refusal = str(error)

    answer = wording.plan_line(planning) if planning else "No plan can be made"
    labels = wording.plan_labels(planning) if planning else wording.deployment_labels(deployment, engine)
    # That the default GPU is too small is no error: the user has not chosen one yet.
    is_refused = planning and not planning.plans and ("gpu" in st.query_params or found)
    header(view, f"{page} · plan, an estimate", answer, labels, "error" if is_refused else "")
    notice("warning", "Cannot plan", refusal)
    picture, side = st.columns([5, 3], gap="large")
    with side:
        controls.views(views)
        engine_picker(view.report)
        what_ifs.runtime_controls(deployment, facts)
        left, right = st.columns(2)
        with left:
            what_ifs.gpu_control(gpu)
            controls.count("max_len", "Max sequence length", length, 1024, 2**27)
            what_ifs.weights_control(what_ifs.unchanged(facts))
        with right:
            controls.count("gpus", "GPUs", gpus, maximum=MAX_GPUS)
            controls.count("seqs", "Concurrent sequences", DEFAULT_SEQUENCES, maximum=2**20)
            if Key.BACKEND in facts:
                controls.choice(
                    "backend", "Backend", what_ifs.unchanged(facts).text(Key.BACKEND), ("pytorch", "engine")
                )
        if Key.FRACTION in changes:
            controls.fraction(what_ifs.unchanged(facts).number(Key.FRACTION) or 0.9)
    with picture:
        if planning:
            if planning.plans:
                _show_plans(planning)
            else:
                _show_changes(planning)
            show(*(tag("p.muted", note) for note in planning.notes))
