"""Which engine a page is about."""

from contextlib import suppress

import streamlit as st

from inspectors.analysis.calculations import what_if
from inspectors.analysis.sizing import describe_known
from inspectors.calculators.known_models import MODELS
from inspectors.facts.budget import KvBudget
from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.report import Report
from pages.state.view import View
from pages.widgets import controls
from pages.widgets.add_sources import ask_for_sources
from pages.widgets.header import header, source_notices
from pages.widgets.markup import badge, show, tag


def _all(report: Report) -> list[tuple[Deployment, Engine]]:
    return [(deployment, engine) for deployment in report.deployments for engine in deployment.engines]


def chosen_engine(report: Report) -> tuple[Deployment, Engine] | None:
    """One of the Report's. With none there, the built-in model that the address names."""
    if engines := _all(report):
        return engines[controls.picked("engine", len(engines))]
    with suppress(InputError):
        deployment = describe_known(st.query_params.get("model", ""))
        return deployment, deployment.engines[0]
    return None


def engine_picker(report: Report) -> None:
    if engines := _all(report):
        titles = [
            f"{number}. " + " · ".join(filter(None, (engine.name, engine.model, deployment.id)))
            for number, (deployment, engine) in enumerate(engines, 1)
        ]
        controls.pick("engine", "Engine", titles, also=controls.reset)
    else:
        controls.choice("model", "Well-known model, on TensorRT-LLM", None, [model.name for model in MODELS])


def changed_engine(deployment: Deployment, facts: Facts, budget: KvBudget | None, *keys: Key) -> Engine | None:
    """The engine with the address's what-ifs (only `keys`, if any are given). None when there are none."""
    changes = {key: value for key, value in controls.changes().items() if not keys or key in keys}
    try:
        return what_if(deployment.runtime, facts, budget, changes) if changes else None
    except InputError as error:
        show(tag("div.notice", badge("warning", "What-if ignored"), str(error)))
        return None


def ask_for_engine(view: View, page: str, question: str, what: str, sample: str) -> None:
    """A page about an engine, when there is none."""
    header(view, page, question)
    source_notices(view.report.sources)
    ask_for_sources(what, sample)
    with st.container(width=340):
        engine_picker(view.report)
