"""The KV page's view for sharing a GPU: the setting that gives each server the wanted cache."""

import streamlit as st

from inspectors.calculators.geometry import Unsizable
from inspectors.deployments.calculations import with_defaults, without_defaults
from inspectors.facts.deployment import Deployment
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import SettingAdvice
from inspectors.facts.units import GIB, listed
from inspectors.planning.model_argument import Model, known_model
from inspectors.planning.question import Question, ask
from inspectors.planning.setting_advice import MAX_SERVERS, advise
from inspectors.readers.models.known_models import known_models
from inspectors.render.charts.kv import servers_on_a_gpu
from inspectors.render.html.markup import prose, tag
from inspectors.render.sentences import wording
from inspectors.runtimes import DEFAULT_RUNTIME, llm_runtimes
from pages.state.view import View
from pages.widgets import controls, what_ifs
from pages.widgets.drawing import draw, show
from pages.widgets.engines import WhatIfEngine, engine_picker, notice
from pages.widgets.header import header

_NO_MODEL = "none"


def _questions(shown: WhatIfEngine, servers: int) -> list[Question]:
    facts = without_defaults(shown.engine.facts).without(Key.POOL_BLOCKS, Key.POOL_TOKENS, Key.POOL_BYTES)
    runtime = shown.deployment.runtime if shown.deployment.runtime in llm_runtimes() else None
    first = Question(Model(shown.engine.model, "This model", facts), runtime or DEFAULT_RUNTIME, facts, [])
    if (name := st.query_params.get("beside", _NO_MODEL)) == _NO_MODEL:
        return [first] * servers
    kept = {"gpu": Key.GPU_NAME, "runtime_version": Key.RUNTIME_VERSION, "max_seqs": Key.MAX_BATCH_SIZE}
    settings = {setting: fact.value for setting, key in kept.items() if (fact := facts.get(key, Standing.CHOSEN))}
    return [*[first] * servers, ask(known_model(name), first.runtime, settings)]


def share_a_gpu(view: View, views: dict[str, str], deployment: Deployment, shown: WhatIfEngine) -> None:
    top = st.container()
    picture, side = st.columns([5, 3], gap="large")
    with side:
        controls.views(views)
        engine_picker(view.report)
        what_ifs.runtime_controls(deployment, shown.engine.facts)
        left, right = st.columns(2)
        with left:
            what_ifs.gpu_control()
            controls.count("servers", "Servers of this model", 1, maximum=MAX_SERVERS)
        with right:
            want = controls.gibibytes("want_gib", "KV cache for each (GiB)", None, "all that fits")
            controls.choice(
                "beside", "Another model", _NO_MODEL, [_NO_MODEL, *(model.name for model in known_models())]
            )
    advice: list[SettingAdvice] = []
    refusal, total = shown.refusal, None
    try:
        questions = _questions(shown, controls.counted("servers", 1, MAX_SERVERS))
        advice = advise(questions, round(want * GIB) if want else None)[1]
        total = with_defaults(questions[0].facts, questions[0].runtime).count(Key.TOTAL_MEMORY)
    except (InputError, Unsizable) as error:
        refusal = str(error).replace("give --gpu or --gpu-memory", "choose one")

    fits = bool(advice) and all(item.value is not None for item in advice)
    values = listed([f"{item.value}" for item in advice], "and then")
    if fits:
        answer, level = f"Set {advice[0].setting} to {values}", ""
    elif advice:
        answer, level = "That does not fit", "error"
    else:
        answer, level = "Which setting gives this cache?", ""
    with top:
        header(view, "KV budget · share a GPU", answer, wording.sizing_labels(shown.deployment, shown.engine), level)
        notice("warning", "No answer", refusal)
    with picture:
        if fits and total and all(item.held_bytes for item in advice):
            draw(servers_on_a_gpu(advice, total), 130 + 44 * len(advice), "kv-sharing")
        show(*(tag("p", prose(line)) for line in wording.advice_lines(advice)))
