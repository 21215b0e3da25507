"""What the rules of this topic share."""

from inspectors.calculators.layout_checks import layout_problem
from inspectors.diagnosis.rule import Subject
from inspectors.facts.fact import Evidence, Fact, Standing
from inspectors.facts.keys import Key
from inspectors.facts.results.sharding import Obstacle
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.units import divisors
from inspectors.facts.vocabulary import AnySign


def problem_with(subject: Subject, obstacle: Obstacle) -> str | None:
    """An engine that was built has been split, whatever its shape looks like from here."""
    layout, tp = subject.engine and subject.engine.sharding, subject.facts.get(Key.TP)
    is_known = tp and (tp.standing.stated or Key.SETTINGS_FILE in subject.facts) and tp.standing is not Standing.BUILT
    is_known = is_known and not _mixes_recipes(subject)
    return layout.problem if layout and is_known and layout.obstacle is obstacle else None


def _mixes_recipes(subject: Subject) -> bool:
    """The model's shape comes from the name in one recipe, and a later recipe in that text loads another model."""
    layers, path = subject.facts.get(Key.LAYERS), subject.facts.get(Key.MODEL_PATH, Standing.CONFIGURED)
    if not layers or layers.standing is not Standing.ASSUMED or not path:
        return False
    others = (each for each in subject.facts.all(Key.MODEL_PATH) if each.standing is path.standing)
    return any(
        each.evidence == layers.evidence and each.evidence.source == path.evidence.source and each.value != path.value
        for each in others
    )


def logged(subject: Subject, sign: AnySign) -> tuple[list[Symptom], list[Symptom]]:
    """The lines with this sign, and the bare AssertionErrors that follow when only the source line shows it."""
    seen = subject.symptoms(sign)
    return seen, [each for each in subject.symptoms(Sign.ERROR) if seen and "AssertionError" in each.evidence.text]


def works_with(subject: Subject, sizes: dict[Key, int]) -> bool:
    changes = (Fact(key, size, Standing.CHOSEN, Evidence("", None, "")) for key, size in sizes.items())
    return not layout_problem(subject.job(*changes))


def valid_tp_sizes(subject: Subject) -> list[str]:
    heads = subject.facts.count(Key.HEADS) if subject.engine and subject.engine.sharding else None
    plain = {key: 1 for key in (Key.PP, Key.DCP, Key.ATTENTION_DP, Key.EP) if subject.facts.count(key)}
    return [str(tp) for tp in divisors(heads or 0) if tp <= 64 and works_with(subject, {**plain, Key.TP: tp})][:8]
