"""Which server a log or a model's files belong to, and how a container's paths lead to the files at hand."""

import json
from pathlib import PurePosixPath

import pytest

from inspectors.deployments.mounts import outside, shared_tail
from inspectors.facts.keys import Key
from inspectors.facts.topics.containers import Mount
from inspectors.runtimes.reading import Kind, Reading
from tests.helpers import engine_of, report_of

MOUNTS = [Mount("/models", "/srv/all"), Mount("/models/big", "./big"), Mount("/cache", "")]
FAILURE = "ValueError: No available memory for the cache blocks. Try increasing it.\n"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/models", "/srv/all"),
        ("/models/small/", "/srv/all/small"),
        ("/models/big/v2", "big/v2"),
        ("/models/bigger", "/srv/all/bigger"),
        ("/models2/a", "/models2/a"),
        ("/cache/a", "/cache/a"),
        ("org/model", "org/model"),
    ],
)
def test_a_path_goes_through_the_deepest_mount_that_holds_it(path, expected):
    assert outside(path, [Reading("t", Kind.CONTAINER, records=list(MOUNTS))]) == expected


@pytest.mark.parametrize(
    ("path", "folder", "shared"),
    [("/srv/a/b", "copy/a/b", 2), ("/a/b", "/a/b", 2), ("/a/b", "b/a", 0), ("", ".", 0), ("./a/", "x/a", 1)],
)
def test_counts_the_last_parts_that_two_paths_share(path, folder, shared):
    assert shared_tail(path, PurePosixPath(folder)) == shared


def services(**commands):
    entries = (
        f"  {name}:\n    image: vllm/vllm-openai:v0.9.2\n    gpus: all\n    command: {command}\n"
        f"    volumes: ['./weights/{name}:/model']\n"
        for name, command in commands.items()
    )
    return "services:\n" + "".join(entries)


def model(layers):
    shape = {"num_hidden_layers": layers, "num_attention_heads": 32, "hidden_size": 4096}
    return json.dumps({"architectures": ["LlamaForCausalLM"], "model_type": "llama", **shape})


def log(name):
    return f"INFO 03-05 13:46:21 [core.py:50] Initializing a V1 LLM engine (v0.9.2) with config: model='{name}'\n"


def layers_by_port(files):
    engines = (each.engines[0] for each in report_of(files=files).deployments)
    return {
        each.settings.get("port", *{s.origin for s in each.settings}).whole: each.facts.count(Key.LAYERS)
        for each in engines
    }


def failing(files):
    """The model of each deployment that the logged failure is blamed on."""
    report = report_of(files=files)
    blamed = {each.deployment for each in report.findings if any(at.text in FAILURE for at in each.evidence)}
    return [each.engines[0].facts.text(Key.MODEL_PATH) for each in report.deployments if each.id in blamed]


def test_each_service_gets_the_model_that_its_mount_leads_to():
    files = {
        "compose.yaml": services(chat="--model /model --port 1", code="--model /model --port 2"),
        "weights/chat/config.json": model(10),
        "weights/code/config.json": model(20),
    }
    assert layers_by_port(files) == {1: 10, 2: 20}


def test_one_service_picks_its_model_among_several():
    files = {"c.yaml": services(code="--model /model"), "weights/chat/config.json": model(10)}
    assert engine_of(files=files | {"weights/code/config.json": model(20)}).facts.count(Key.LAYERS) == 20


@pytest.mark.parametrize(("second", "layers"), [("org/a", 10), ("org/b", None)])
def test_a_model_that_no_path_leads_to_counts_only_if_all_serve_one_model(second, layers):
    files = {"c.yaml": services(x="--model org/a --port 1", y=f"--model {second} --port 2"), "config.json": model(10)}
    assert layers_by_port(files) == {1: layers, 2: layers}


@pytest.mark.parametrize(
    ("name", "text", "blamed"),
    [
        ("chat.log", FAILURE, "org/a"),
        ("out.log", log("org/a") + FAILURE, "org/a"),
        ("out.log", log("org/b") + FAILURE, "org/b"),
        ("out.log", f"code-1  | {log('org/b')}chat-1  | {log('org/a')}chat-1  | {FAILURE}", "org/a"),
        ("out.log", log("org/c") + FAILURE, "org/c"),
    ],
)
def test_a_log_goes_to_the_server_that_it_names_or_resembles(name, text, blamed):
    assert failing({"c.yaml": services(chat="--model org/a", code="--model org/b"), name: text}) == [blamed]


def _service(name, command):
    return f"  {name}:\n    image: vllm/vllm-openai:v0.11.0\n    ipc: host\n    gpus: all\n    command: {command}\n"


@pytest.mark.parametrize("others", ["", _service("small", "--model Qwen/Qwen3-8B")])
@pytest.mark.parametrize(("in_compose", "in_script", "blamed"), [(3, 4, "compose.yaml"), (4, 3, "launch/serve.sh")])
def test_a_script_beside_a_manifest_hides_no_fault_of_either(others, in_compose, in_script, blamed):
    files = {
        "compose.yaml": "services:\n" + _service("llm", f"--model Qwen/Qwen3-32B -tp {in_compose}") + others,
        "launch/serve.sh": f"vllm serve Qwen/Qwen3-32B -tp {in_script}\n",
    }
    (finding,) = [each for each in report_of(files=files).findings if each.rule == "heads-do-not-divide"]
    assert {evidence.source for evidence in finding.evidence} == {blamed}


def test_a_script_that_a_container_runs_is_the_same_server():
    files = {
        "compose.yaml": "services:\n" + _service("llm", "bash serve.sh") + '    entrypoint: ""\n',
        "serve.sh": "vllm serve Qwen/Qwen3-32B -tp 4\n",
    }
    assert [each.version for each in report_of(files=files).deployments] == ["0.11.0"]
