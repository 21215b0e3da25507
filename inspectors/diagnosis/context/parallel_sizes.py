"""The parallel sizes that an engine asks for, and those that would work."""

from inspectors.calculators.layout_checks import layout_problem
from inspectors.diagnosis.rule import Subject
from inspectors.facts.fact import Evidence, Fact, Standing
from inspectors.facts.keys import Key
from inspectors.facts.results.sharding import Obstacle, Sharding
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.units import divisors

MAX_TP = 64
MAX_SIZES_SHOWN = 8


def sharding_of(subject: Subject) -> Sharding | None:
    return subject.engine.sharding if subject.engine else None


def problem_with(subject: Subject, obstacle: Obstacle) -> str | None:
    """Why the model cannot be split as asked, if this is the obstacle."""
    layout, tp = sharding_of(subject), subject.facts.get(Key.TP)
    if not (layout and layout.obstacle is obstacle and tp):
        return None
    # An engine that was built has been split, whatever its shape looks like from here.
    if tp.standing is Standing.BUILT or _mixes_recipes(subject):
        return None
    return layout.problem if tp.standing.stated or Key.SETTINGS_FILE in subject.facts else None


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


def works_with(subject: Subject, sizes: dict[Key, int]) -> bool:
    changes = (Fact(key, size, Standing.CHOSEN, Evidence("", None, "")) for key, size in sizes.items())
    return not layout_problem(subject.job(*changes))


def valid_tp_sizes(subject: Subject) -> list[int]:
    heads = subject.facts.count(Key.HEADS) if sharding_of(subject) else None
    plain = {key: 1 for key in (Key.PP, Key.DCP, Key.ATTENTION_DP, Key.EP) if subject.facts.count(key)}
    sizes = [tp for tp in divisors(heads or 0) if tp <= MAX_TP and works_with(subject, {**plain, Key.TP: tp})]
    return sizes[:MAX_SIZES_SHOWN]


def multi_node_setting(subject: Subject) -> Setting | None:
    """The setting that shows that the server spans several nodes."""
    nodes = subject.settings.get("nnodes", Origin.LAUNCH, Origin.LOGGED)
    if nodes and (nodes.whole or 0) > 1:
        return nodes
    addresses = subject.settings.get("ips", Origin.LAUNCH)
    return addresses if addresses and "," in addresses.text else None


def nnodes_in_whole_launch(subject: Subject) -> Setting | None:
    """--nnodes, if it is above 1 and the whole launch is at hand."""
    nodes = multi_node_setting(subject)
    return nodes if nodes and nodes.name == "nnodes" and Key.SETTINGS_FILE in subject.facts else None
