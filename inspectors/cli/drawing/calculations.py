"""Draws the answers of `kv`, `shard` and `plan` in a terminal."""

from collections.abc import Iterable, Sequence

from inspectors.cli.drawing.console import say, table, verbatim
from inspectors.cli.drawing.findings import show_findings
from inspectors.facts.deployment import Deployment
from inspectors.facts.results.budget import KvBudget, ReadAs, Step
from inspectors.facts.results.planning import Planning
from inspectors.facts.results.sharding import Sharding
from inspectors.render.sentences import wording

MAX_PLANS = 5


def _heading(answer: str, labels: Iterable[str], read_as: Sequence[ReadAs]) -> None:
    say((answer, "bold"))
    say((" · ".join(labels), "dim"))
    if read_as:
        say(("Read as: " + "; ".join(f"{item.setting} {item.given} = {item.value}" for item in read_as), "dim"))


def _steps(steps: Sequence[Step]) -> None:
    table(("", "", ""), ((step.name, step.formula, f"= {step.result}") for step in steps))
    unstated = {fact.key: fact for step in steps for fact in step.inputs if not fact.standing.stated}
    if unstated:
        say(("Not given: " + "; ".join(f"{f.key.label} {f} ({f.standing})" for f in unstated.values()), "dim"))


def show_kv(deployment: Deployment, budget: KvBudget, versus: str = "") -> None:
    _heading(wording.kv_line(budget), wording.sizing_labels(deployment), budget.read_as)
    _steps(budget.steps)
    for line in (budget.reason, *wording.kv_details(budget)):
        say(line)
    for note in budget.notes:
        say((note, "dim"))
    say()
    for line in wording.advice_lines(budget.advice):
        say(line)
    if budget.advice:
        say()
    if budget.versus:
        table(("", "as given", f"with {versus}", "change"), wording.comparison(budget, budget.versus))
        say()
    show_findings(budget.findings)


def show_sharding(deployment: Deployment, layout: Sharding) -> None:
    labels = [*wording.deployment_labels(deployment), layout.attention, layout.label]
    _heading(wording.sharding_line(layout), labels, layout.read_as)
    if layout.valid:
        _steps(layout.steps)
        say()
        table(*wording.rank_table(layout))
        if waste := wording.waste_line(layout):
            say(waste)
    if layout.layouts:
        say()
        table(wording.OPTION_HEADINGS, map(wording.option_cells, layout.layouts))
    say()
    show_findings(layout.findings)


def show_plan(planning: Planning) -> None:
    _heading(wording.plan_line(planning), wording.plan_labels(planning), planning.read_as)
    for number, plan in enumerate(planning.plans[:MAX_PLANS], 1):
        say()
        say((f"{number}. {wording.plan_title(plan)}", "bold"), f": {wording.plan_capacity(plan)}")
        say((" ".join([wording.plan_memory(plan), *plan.notes]), "dim"), indent=3)
        for line in plan.command.splitlines():
            verbatim(line, "cyan")  # not indented, or a here-document could not be pasted
    say()
    if more := len(planning.plans[MAX_PLANS:]):
        say((f"{more} more fit; --json lists them all.", "dim"))
    for note in planning.notes:
        say((note, "dim"))
    show_findings(planning.findings)
