"""TensorRT-LLM: the backend's fill_template.py and launch_triton_server.py."""

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.features import Quoted
from inspectors.facts.topics.parameters import ParameterSign
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of

Row = Restriction[Backend]


def _bad_fill(s: Backend) -> Found:
    """The script splits its last argument at commas, and each item at colons."""
    items = (each for each in s.deployment.symptoms if each.sign is Sign.PLACEHOLDER_FILLED)
    broken = next((each for each in items if each.details.get("broken")), None)
    return {"item": Quoted(broken.details["broken"], broken.evidence) if broken else None}


def _spaced_fill(s: Backend) -> Found:
    items = (each for each in s.deployment.symptoms if each.sign is Sign.PLACEHOLDER_FILLED)
    spaced = next((each for each in items if each.details.get("spaced")), None)
    return {"name": Quoted(spaced.details["spaced"], spaced.evidence) if spaced else None}


def _spawning_ranks(s: Backend) -> Found:
    spawns = None if s.written("disable_spawn_processes") else s.given("multi_model")
    return {"size": above(s.written("world_size"), 1), "mode": spawns}


_ROWS = (
    Row(
        ParameterSign.FILL_FAILS,
        "fill_template.py cannot split {item} into a name and a value",
        "It cuts its argument at every comma and every colon. It then stops with a ValueError, and leaves the whole "
        "file unfilled.",
        "Write that value into config.pbtxt directly. Later versions of the script also take a backslash before a "
        "comma or colon, inside single quotes.",
        when=_bad_fill,
    ),
    Row(
        ParameterSign.FILL_FAILS,
        "The list given to fill_template.py has a space after a comma",
        "The script takes its list as one argument, and trims nothing. Without quotes it stops at the extra argument. "
        "Inside them the space becomes part of the next name, which is then not filled.",
        "Remove every space after a comma. Where the list goes on after a backslash, do not indent the next line.",
        "fill_template.py: error: unrecognized arguments: {:word}:",
        _spaced_fill,
    ),
    Row(
        ParameterSign.FILL_FAILS,
        "fill_template.py stopped at an item that is not one name and one value",
        "It cuts its argument at every comma and every colon, so a stray comma, a list or a URL breaks it. The whole "
        "file stays unfilled.",
        "Remove any comma at the end and any space after a comma. Write lists and URLs into config.pbtxt directly.",
        ('key, value = sub.split(":")', 'key, value = split(sub, ":")'),
        folds=("values to unpack",),
        shared=True,
    ),
    Row(
        ParameterSign.FILL_FAILS,
        "The template has no placeholder {key}, so fill_template.py stopped and filled nothing",
        "The command is for another release's template, or the file was filled in place before.",
        "Copy the template afresh from the backend's own release, and drop {key} from the command if it has none.",
        "AssertionError: key '{key:word}' does not exist in the file",
    ),
    Row(
        ParameterSign.LAUNCHER_REFUSES,
        "launch_triton_server.py found a tritonserver that is still running",
        "The script returns while its server runs on, so an earlier start is easy to miss.",
        "Stop the processes that the message lists, or pass --force to run a second server on other ports.",
        "tritonserver process(es) already found with PID",
    ),
    Row(
        ParameterSign.LAUNCHER_REFUSES,
        "--multi-model is given with a world size above 1",
        "In orchestrator mode one process starts, and spawns each engine's ranks itself.",
        "Set --world_size to 1, whatever the engines' parallel sizes are.",
        "World size must be 1 when using multi-model",
        _spawning_ranks,
        cure=("size", "1"),
    ),
    Row(
        ParameterSign.LAUNCHER_REFUSES,
        "--no-mpi is given with a world size above 1",
        "An engine's ranks are MPI processes.",
        "Remove --no-mpi.",
        "world size must be 1 when using no-mpi",
    ),
)

TOPIC = topic_of(_ROWS, Backend)
