"""The model's path does not exist inside the container.

A container sees only its image and its mounts. This is judged only for a runtime's own image, whose command does
nothing but start the server.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import advise, container_of, failures
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.containers import compose, docker_run
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.units import listed

# The images' own files, and what an operator mounts by itself.
_MAY_EXIST = ("/opt", "/app", "/usr", "/sgl-workspace", "/vllm-workspace", "/mnt/models")
_PATHS = "model_repository model_store model_repo"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            docker_run("--gpus all -v /srv/models:/models", "--model /srv/models/qwen"),
            expect="The model path /srv/models/qwen is the one on the host",
        ),
        Example(
            docker_run(arguments="--model /data/qwen") + "OSError: Incorrect path_or_model_id: '/data/qwen'.",
            expect="The model path /data/qwen is not mounted",
        ),
        Example(
            compose("command: tritonserver --model-repository=/models", image="nvcr.io/nvidia/tritonserver:24.08-py3"),
            expect="The model path /models is not mounted",
        ),
        Example(docker_run("--gpus all -v /srv/models:/models", "--model /models/qwen"), expect=None),
        Example(docker_run("--gpus all -v $MODELS:$MODELS", "--model /models/qwen"), expect=None),
        Example(docker_run(arguments="--model /models/qwen", image="registry.example/vllm-with-qwen:1"), expect=None),
        Example(
            docker_run("--gpus all --entrypoint sh", "-c 'hf download a/b --local-dir /m && vllm serve /m'"),
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    container = container_of(subject)
    if not container or not (container.whole and container.stock and container.direct) or subject.started:
        return
    fact, setting = subject.facts.get(Key.MODEL_PATH, Standing.CONFIGURED), subject.settings.get(_PATHS, Origin.LAUNCH)
    path, at = (setting.text, setting.evidence) if setting else (str(fact), fact.evidence) if fact else ("", None)
    if not at or not path.startswith("/") or "$" in path or any("$" in mount.inside for mount in container.mounts):
        return
    places = (*_MAY_EXIST, *(mount.inside for mount in container.mounts))
    if any(_inside(path, place) or _inside(place, path) for place in places):
        return
    mount = next(
        (each for each in container.mounts if each.outside.startswith("/") and _inside(path, each.outside)), None
    )
    right = mount.inside + path.removeprefix(mount.outside.rstrip("/")) if mount else None
    seen, mounted = failures(subject, re.escape(path.rstrip("/"))), [each.inside for each in container.mounts][:4]
    add = advise(
        container,
        f"Mount it with -v HOST_FOLDER:{path}",
        f"Add HOST_FOLDER:{path} to volumes",
        f"Mount a volume with it at {path}",
    )
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"The model path {path} is {'the one on the host' if right else 'not mounted'}, and does not exist in "
        "the container",
        explanation="The container sees only its "
        f"image{f' and what is mounted at {listed(mounted)}' if mounted else ''}.",
        fix=f"Write the path inside the container: {right}."
        if right
        else f"{add}, or give the path under which it is mounted.",
        evidence=[*seen, at, container.evidence],
        patch=Edit(at, rf"(?<![\w/]){re.escape(path)}(?![\w/:.-])", lambda found: right, lines=2) if right else None,
        folds=seen,
    )


def _inside(path: str, folder: str) -> bool:
    return f"{path}/".startswith(folder.rstrip("/") + "/")
