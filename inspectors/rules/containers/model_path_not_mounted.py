"""The model's path does not exist inside the container.

A container sees only its image and its mounts. This is judged only for a runtime's own image, whose command does
nothing but start the server.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of, platform_advice
from inspectors.diagnosis.context.failures import failures_matching
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.containers import compose, docker_run
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.fact import Evidence, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.units import listed

# The images' own files, and what an operator mounts by itself.
_MAY_EXIST = ("/opt", "/app", "/usr", "/sgl-workspace", "/vllm-workspace", "/mnt/models")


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
    path, written_at = _model_path(subject)
    mounted = [mount.inside for mount in container.mounts]
    if not written_at or not path.startswith("/") or any("$" in each for each in (path, *mounted)):
        return
    if any(_inside(path, place) or _inside(place, path) for place in (*_MAY_EXIST, *mounted)):
        return
    host_mounts = [each for each in container.mounts if each.outside.startswith("/")]
    if mount := next((each for each in host_mounts if _inside(path, each.outside)), None):
        right = mount.inside + path.removeprefix(mount.outside.rstrip("/"))
        fault, fix = "the one on the host", f"Write the path inside the container: {right}."
        patch = Edit(written_at, rf"(?<![\w/]){re.escape(path)}(?![\w/:.-])", lambda found: right, lines=2)
    else:
        add_mount = platform_advice(
            container,
            docker=f"Mount it with -v HOST_FOLDER:{path}",
            compose=f"Add HOST_FOLDER:{path} to volumes",
            kubernetes=f"Mount a volume with it at {path}",
        )
        fault, fix, patch = "not mounted", f"{add_mount}, or give the path under which it is mounted.", None
    visible = f"its image and what is mounted at {listed(mounted[:4])}" if mounted else "its image"
    seen = failures_matching(subject, re.escape(path.rstrip("/")))
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"The model path {path} is {fault}, and does not exist in the container",
        explanation=f"The container sees only {visible}.",
        fix=fix,
        evidence=[*seen, written_at, container.evidence],
        patch=patch,
        folds=seen,
    )


def _model_path(subject: Subject) -> tuple[str, Evidence | None]:
    if repository := subject.settings.get("model_repository model_store model_repo", Origin.LAUNCH):
        return repository.text, repository.evidence
    model = subject.facts.get(Key.MODEL_PATH, Standing.CONFIGURED)
    return (str(model), model.evidence) if model else ("", None)


def _inside(path: str, folder: str) -> bool:
    return f"{path}/".startswith(folder.rstrip("/") + "/")
