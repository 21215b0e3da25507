"""Which engine a page is about."""

from contextlib import suppress
from typing import NamedTuple

import streamlit as st

from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.errors import InputError
from inspectors.facts.keys import Key
from inspectors.facts.report import Report
from inspectors.planning.model_argument import known_model
from inspectors.planning.question import ask
from inspectors.planning.settings import check_runtime
from inspectors.planning.what_if import what_if
from inspectors.readers.models.known_models import known_models
from inspectors.render.html.markup import badge, tag
from pages.state.view import View
from pages.widgets import controls
from pages.widgets.add_sources import ask_for_sources
from pages.widgets.drawing import show
from pages.widgets.header import question


class WhatIfEngine(NamedTuple):
    """An engine as it is, or as the address's what-ifs change it."""

    deployment: Deployment
    engine: Engine
    changed: bool
    refusal: str | None = None
    """Why the what-ifs were ignored."""


def _all(report: Report) -> list[tuple[Deployment, Engine]]:
    return [(deployment, engine) for deployment in report.deployments for engine in deployment.engines]


def own_engine(report: Report) -> tuple[Deployment, Engine] | None:
    engines = _all(report)
    return engines[controls.picked("engine", len(engines))] if engines else None


def chosen_engine(report: Report) -> tuple[Deployment, Engine] | None:
    """The built-in model that the address names, or else one of the Report's."""
    with suppress(InputError):
        deployment = ask(known_model(st.query_params.get("model", "")), None, {}).deployment()
        return deployment, deployment.engines[0]
    return own_engine(report)


def own_engine_picker(report: Report) -> None:
    titles = [
        f"{number}. " + " · ".join(filter(None, (engine.name, engine.model, deployment.id)))
        for number, (deployment, engine) in enumerate(_all(report), 1)
    ]
    controls.pick("engine", "Engine", titles, resets=(*controls.NAMES, *controls.COMPARISON))


def engine_picker(report: Report) -> None:
    """The built-in models are offered too, for a plan and wherever the sources give no model's shape."""
    own, named = own_engine(report), "model" in st.query_params
    if not named:
        own_engine_picker(report)
    if named or not own or Key.HEADS not in own[1].facts or st.query_params.get("view") == "plan":
        label = "Or a well-known model" if own and not named else "Well-known model"
        controls.choice("model", label, None, [model.name for model in known_models()], resets=controls.COMPARISON)


def apply_what_ifs(deployment: Deployment, engine: Engine, prefix: str = "") -> WhatIfEngine:
    changes, runtime = controls.changes(prefix), controls.runtime(prefix)
    if not changes and not runtime:
        return WhatIfEngine(deployment, engine, False)
    try:
        check_runtime(runtime)
        changed = what_if(deployment, engine, changes, runtime)
    except InputError as error:
        return WhatIfEngine(deployment, engine, False, str(error))
    return WhatIfEngine(changed, changed.engines[0], True)


def notice(level: str, title: str, text: str | None) -> None:
    if text:
        show(tag("div.notice", badge(level, title), tag("span", text)))


def ask_for_engine(view: View, page: str, asked: str, what: str, sample: str) -> None:
    """Draws the empty state of a page that needs an engine."""
    question(view, page, "Which layout should you launch?" if st.query_params.get("view") == "plan" else asked)
    if "model" in st.query_params:
        notice("warning", "Unknown model", "The link names no built-in model.")
    with st.container(width=340):
        engine_picker(view.report)
    ask_for_sources(what, sample)
