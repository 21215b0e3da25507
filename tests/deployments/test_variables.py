"""A container takes variables from the env files and ConfigMaps beside it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspectors.diagnosis.examples.containers import compose, docker_run, pod
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.formats.containers.variables import find_variables
from inspectors.formats.text import Text
from tests.helpers import engine_of, report_of, rule_ids

ENV = "# cards\nCUDA_VISIBLE_DEVICES=0  # one\nexport TP='2'\nHF_TOKEN=hf_abcdefghijklmnopqrstuvwxyz\n"
SERVICE = ("gpus: all", "ipc: host", "command: --model org/model --tensor-parallel-size 2")
RUN = docker_run("--gpus all --ipc host --env-file conf/llm.env", "--model org/model -tp 2")
FROM_MAP = pod("envFrom: [{configMapRef: {name: llm}}]", arguments="--model, org/model, -tp, $(TP)")


def config_map(tp=2, metadata="name: llm"):
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{{metadata}}}\ndata:\n  TP: '{tp}'\n"


@pytest.mark.parametrize(
    "files",
    [
        {"compose.yaml": compose(*SERVICE, "env_file: ./llm.env"), "llm.env": ENV},
        {"a/compose.yaml": compose(*SERVICE, "env_file: [{path: ../llm.env}]"), "llm.env": ENV, "b/llm.env": "A=1"},
        {
            "compose.yaml": compose(*SERVICE, "env_file: [a.env, llm.env]"),
            "llm.env": ENV,
            "a.env": ENV.replace("0", "0,1"),
        },
        {"run.sh": RUN, "llm.env": ENV},
    ],
)
def test_an_env_file_sets_the_containers_variables(files):
    report = report_of(files=files)
    assert rule_ids(report) == ["too-few-visible-gpus"]
    assert ("llm.env", 2) in [(each.source, each.line) for each in report.findings[0].evidence]
    assert "hf_abc" not in repr([list(each.settings) for each in report.deployments])


@pytest.mark.parametrize(
    "files",
    [
        {"compose.yaml": compose(*SERVICE), ".env": ENV},
        {
            "compose.yaml": compose(*SERVICE, "env_file: llm.env", "environment: ['CUDA_VISIBLE_DEVICES=0,1']"),
            "llm.env": ENV,
        },
        {"run.sh": RUN.replace("--gpus", "-e CUDA_VISIBLE_DEVICES=0,1 --gpus"), "llm.env": ENV},
        {"run.sh": RUN, "a/llm.env": ENV, "b/llm.env": ENV},
    ],
)
def test_an_env_file_that_is_unused_overruled_or_ambiguous_changes_nothing(files):
    assert rule_ids(report_of(files=files)) == []


@pytest.mark.parametrize(("name", "tp"), [("a/.env", 2), ("b/.env", 1), ("a/.env.example", 1)])
def test_compose_fills_in_from_the_env_file_beside_it(name, tp):
    files = {"a/compose.yaml": compose("command: --model org/model -tp ${TP:-1}"), name: ENV}
    assert engine_of(files=files).facts.count(Key.TP) == tp


@pytest.mark.parametrize(
    ("files", "tp"),
    [
        ({"all.yaml": f"{config_map()}---\n{FROM_MAP}"}, 2),
        ({"pod.yaml": FROM_MAP, "map.yaml": config_map()}, 2),
        ({"a/pod.yaml": FROM_MAP, "a/map.yaml": config_map(), "b/map.yaml": config_map(4)}, 2),
        ({"pod.yaml": FROM_MAP, "a/map.yaml": config_map(), "b/map.yaml": config_map(4)}, None),
        ({"pod.yaml": FROM_MAP, "map.yaml": config_map(metadata="name: other")}, None),
        ({"pod.yaml": FROM_MAP, "map.yaml": config_map().replace("ConfigMap", "Secret")}, None),
        ({"p": FROM_MAP.replace("a: {", "a: {namespace: a, "), "m": config_map(2, "name: llm, namespace: b")}, None),
    ],
)
def test_a_pod_takes_the_config_map_that_it_names(files, tp):
    assert engine_of(files=files).facts.count(Key.TP) == tp


def test_one_key_and_a_prefix():
    text = pod(
        "envFrom: [{prefix: MY_, configMapRef: {name: llm}}]",
        "env: [{name: N, valueFrom: {configMapKeyRef: {name: llm, key: TP}}}]",
    )
    settings = engine_of(text, config_map()).settings.of(Origin.ENVIRONMENT)
    assert {each.name: each.value for each in settings} == {"MY_TP": "2", "N": "2"}


def test_an_env_file_alone_gives_no_verdict():
    assert report_of(files={".env": ENV}).verdict == "unknown"


@given(
    st.dictionaries(st.from_regex(r"X_[A-D]{1,5}", fullmatch=True), st.text("ab1,=/ #", max_size=8), min_size=1),
    st.sampled_from("\"'"),
    st.sampled_from(["\n", "\r\n", "  # why\n\n"]),
)
def test_an_env_file_gives_back_its_values(values, quote, end):
    (found,) = find_variables(
        Text("t", "".join(f"{name}={quote}{value}{quote}{end}" for name, value in values.items()))
    )
    assert {name: each.value for name, each in found.values.items()} == values
