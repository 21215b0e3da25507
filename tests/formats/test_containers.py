import json
import shlex

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.containers import Container, ContainerKey, Mount
from inspectors.facts.topics.host import Package
from inspectors.formats.text import Text
from inspectors.formats.yaml_text import find_yaml
from inspectors.readers.containers.launches import read_launches
from tests.helpers import engine_of, report_of, rule_ids

IMAGE = "vllm/vllm-openai:v0.10.2"
SERVICE = f"services:\n  llm:\n    image: {IMAGE}\n    gpus: all\n    ipc: host\n"
POD = f"apiVersion: v1\nkind: Pod\nspec:\n  hostIPC: true\n  containers:\n  - name: llm\n    image: {IMAGE}\n"
DESCRIBED = f"""Name:  llm
Containers:
  llm:
    Image:  {IMAGE}
    Command:
      sh
      -c
    Args:
      vllm serve org/model \\
        --tensor-parallel-size 2
    State:       Waiting
    Last State:  Terminated
      Reason:    OOMKilled
      Exit Code: 137
    Ready:       False
    Limits:
      memory:          8Gi
      nvidia.com/gpu:  2
    Liveness:  http-get http://:8000/health delay=300s timeout=1s period=10s #success=1 #failure=3
    Environment:
      HF_TOKEN:  <set to the key 'token' in secret 'hub'>  Optional: false
    Mounts:
      /dev/shm from shm (rw)
Conditions:
"""
INSPECTED = {
    "Name": "/llm",
    "State": {"Status": "exited", "OOMKilled": True, "ExitCode": 137},
    "HostConfig": {"Memory": 2**33, "IpcMode": "host", "DeviceRequests": [{"Count": 0, "DeviceIDs": ["2", "3"]}]},
    "Mounts": [{"Source": "/srv", "Destination": "/models"}],
    "Config": {"Image": IMAGE, "Entrypoint": ["vllm", "serve"], "Cmd": ["org/model", "--tensor-parallel-size", "2"]},
}
LAUNCHES = {
    "docker": f"sudo docker run -itd --gpus all -p8000:8000 \\\n {IMAGE} \\\n --model org/model \\\n -tp 2",
    "one line": f"docker run \\ -v `pwd`/m:/m \\ --user `id -u` -e A=<your token> {IMAGE} \\ org/model \\ -tp 2",
    "powershell": f"docker run --gpus all `\n  {IMAGE} `\n  org/model -tp 2",
    "applied": POD.replace(
        "spec:", 'metadata:\n  a: |\n    {"apiVersion":"v1","spec":{"containers":[{"image":"vllm"}]}}\nspec:'
    )
    + "    args: [org/model, -tp, '2']",
    "arguments of a script": POD
    + """    command: [sh, -c, --, 'exec vllm serve "$@"', sh]\n    args: [org/model, -tp, '2']\n""",
    "nested default": f'docker run -v "$(dirname "$(pwd)")":/m {IMAGE} org/model -tp ${{TP:-${{GPUS:-2}}}}',
    "podman": f"$ podman run --device nvidia.com/gpu=all {IMAGE} org/model --tensor-parallel-size 2",
    "script": f'docker run --entrypoint bash {IMAGE} -c "\n  cd /x &&\n  vllm serve org/model \\\n -tp 2"',
    "array": f'ARGS=(\n  --model org/model  # which (one)\n  -tp 2\n)\ndocker run {IMAGE} "${{ARGS[@]}}"',
    "folded": SERVICE + "    command: >\n      --model org/model\n      --tensor-parallel-size ${TP:-2}\n",
    "list": SERVICE + "    command:\n    - --model=org/model\n    - --tensor-parallel-size\n    - 2\n",
    "merged": "x-base: &base\n  command: --model org/model --tensor-parallel-size 2\n" + SERVICE + "    <<: *base\n",
    "compose script": SERVICE
    + "    environment: {TP: 2}\n    entrypoint: [sh, -c]\n    command:\n    - |\n      # vllm serve a/b\n"
    "      vllm serve org/model \\\n        --tensor-parallel-size $$TP\n",
    "prose": f"My file:\n```yaml\n{SERVICE}    command: --model org/model -tp 2\n```\nError: why: not",
    "indented": "It is\n\n"
    + "".join(f"    {line}\n" for line in (SERVICE + "    command: org/model -tp 2").split("\n")),
    "pod": POD + "    env: [{name: TP, value: '2'}]\n    args: [--model, org/model, --tensor-parallel-size, $(TP)]\n",
    "escaped": POD
    + '    command: [sh, -c, "set -e\\nvllm serve org/model \\\\\\n\n      --tensor-parallel-size 2\\n"]\n',
    "helm": POD
    + "    {{- if .Values.x }}\n    args: [org/model, --tensor-parallel-size, '2', --seed, {{ .Values.s }}]\n",
    "list of pods": yaml.safe_dump(
        {"kind": "List", "items": [yaml.safe_load(POD + "    args: [org/model, -tp, '2']")]}
    ),
    "json": json.dumps(yaml.safe_load(POD + "    args: [org/model, --tensor-parallel-size, '2']"), indent=1),
    "dockerfile": f"ARG TAG=v0.10.2\nFROM {IMAGE[:-7]}${{TAG}} AS base\nFROM base\nENV TP 2\n"
    "ENTRYPOINT vllm serve org/model \\\n  --tensor-parallel-size $TP\n",
    "exec form": f'FROM {IMAGE}\nCMD ["--model", "org/model", \\\n  "--tensor-parallel-size", "2"]\n',
    "described": DESCRIBED,
    "inspected": json.dumps([INSPECTED], indent=4),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("text", LAUNCHES.values(), ids=LAUNCHES)
def test_reads_the_launch_with_its_true_lines(text, newline):
    facts = engine_of(text.replace("\n", newline)).facts
    assert (facts.text(Key.MODEL_PATH), facts.count(Key.TP), facts.version) == ("org/model", 2, "0.10.2")
    tp = facts.get(Key.TP)
    assert tp.name in text.split("\n")[tp.evidence.line - 1]


@pytest.mark.parametrize("text", [DESCRIBED, LAUNCHES["inspected"]])
def test_reads_limits_and_how_it_ended(text):
    report = report_of(text)
    assert rule_ids(report) == ["container-out-of-memory"]
    assert "8 GiB" in report.findings[0].title
    assert report.deployments[0].facts.count(ContainerKey.VISIBLE_GPUS) == 2


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ("--gpus 2", 2),
        ("--gpus all", None),
        ("--gpus '\"device=1,2,3\"'", 3),
        ("--gpus 4 -e CUDA_VISIBLE_DEVICES=1,2", 2),
        ("--gpus 2 -e CUDA_VISIBLE_DEVICES=1,2", 1),
        ("--runtime nvidia -e NVIDIA_VISIBLE_DEVICES=GPU-a,GPU-b", 2),
        ("--gpus all -e CUDA_VISIBLE_DEVICES=$GPUS", None),
    ],
)
def test_counts_the_gpus(options, count):
    assert engine_of(f"docker run {options} {IMAGE} org/model").facts.count(ContainerKey.VISIBLE_GPUS) == count


def test_the_hosts_variables_stay_outside():
    engine = engine_of(f"export CUDA_VISIBLE_DEVICES=0 A=1\ndocker run -e A {IMAGE} org/model")
    assert [(each.name, each.value) for each in engine.settings.of(Origin.ENVIRONMENT)] == [("A", "1")]


@pytest.mark.parametrize(
    "text", ["docker run vllm/vllm-openai:latest a/b", f'FROM {IMAGE}\nRUN pip install -U vllm\nCMD ["a/b"]']
)
def test_a_tag_that_does_not_settle_the_version_states_none(text):
    assert engine_of(text).facts.stated(Key.RUNTIME_VERSION) is None


def test_asking_for_help_is_no_launch():
    assert engine_of("vllm serve org/model -tp 2\nvllm serve --help").facts.count(Key.TP) == 2


def test_keeps_mounts_and_pins():
    files = {
        "Dockerfile": f"FROM {IMAGE}\nRUN pip install Ray[all]==2.9.0",
        "c.yml": SERVICE + "    volumes: [./m:/m:ro]",
    }
    (deployment,) = report_of(files=files).deployments
    assert deployment.records_of(Mount) == [Mount("/m", "./m")]
    assert [each[:2] for each in deployment.records_of(Package)] == [("ray", "2.9.0")]


@pytest.mark.parametrize(
    ("text", "instances"),
    [
        (
            SERVICE + f"    command: a/b\n  web: {{image: nginx}}\n  two: {{image: {IMAGE!r}, command: a/c}}",
            {"llm", "two"},
        ),
        ("vllm serve a/b --port 1 > log 2>&1 &\nvllm serve a/c --port 2", {"line 1", "line 2"}),
        (f"docker run -d --name a {IMAGE} a/b\ndocker run -d --name b {IMAGE} a/c", {"a", "b"}),
        (f"docker run {IMAGE} a/b\nand I tried\ndocker run {IMAGE} a/c", {None}),
    ],
)
def test_tells_servers_apart(text, instances):
    assert {reading.instance for reading in read_launches(Text("t", text))} == instances


@pytest.mark.parametrize(
    "other", ["--gpus all nvidia/cuda:12.4.0-base nvidia-smi", "-p 3000:8080 org/webui:main", "org/inference-gateway:1"]
)
def test_another_programs_container_is_left_out(other):
    (deployment,) = report_of(f"docker run {other}\nvllm serve org/model -tp 2").deployments
    assert not deployment.records_of(Container)


def test_a_variables_secret_is_never_quoted():
    text = POD + "    args: [a/b]\n    env:\n    - name: VLLM_API_KEY\n      value: opensesame\n"
    (deployment,) = report_of(text).deployments
    quotes = [each.evidence.text for each in (*deployment.settings, *deployment.records_of(Container))]
    assert "opensesame" not in " ".join(quotes)


@pytest.mark.parametrize(
    ("text", "processes"),
    [
        ("tritonserver --model-repository=/m", 1),
        ("mpirun --allow-run-as-root -np 4 tritonserver --model-repository=/m", 4),
        ("mpirun -n 1 tritonserver --model-repository=/m : -n 1 tritonserver --model-repository=/m", 2),
        ("srun --mpi=pmix tritonserver --model-repository=/m", None),
        ("TRTLLM_ORCHESTRATOR=1 tritonserver --model-repository=/m", None),
        ("TP=2\nPP=2\nmpirun -n $((TP * PP)) python run.py --engine_dir /e", 4),
    ],
)
def test_counts_processes(text, processes):
    assert report_of(text).deployments[0].facts.count(Key.WORLD_SIZE) == processes


def test_fill_template_takes_variables():
    script = 'N=8\nOPTIONS="triton_max_batch_size:$N"\n'
    script += "fill_template.py -i tensorrt_llm/config.pbtxt \\\n ${OPTIONS},max_beam_width:${BEAMS:-2}"
    assert engine_of(script).facts.count(Key.MAX_BEAM_WIDTH) == 2


def as_docker(words):
    return f"docker run {IMAGE} " + " \\\n".join(map(shlex.quote, words))


def as_compose(words):
    return yaml.safe_dump({"services": {"llm": {"image": IMAGE, "command": shlex.join(words)}}}, width=30)


def as_pod(words):
    return yaml.safe_dump({"kind": "Pod", "spec": {"containers": [{"image": IMAGE, "args": words}]}})


def as_dockerfile(words):
    return f"FROM {IMAGE}\nCMD {json.dumps(words)}"


def as_inspected(words):
    return json.dumps(INSPECTED | {"Config": {"Entrypoint": ["vllm", "serve"], "Cmd": words}}, indent=1)


@pytest.mark.parametrize("write", [as_docker, as_compose, as_pod, as_dockerfile, as_inspected])
@settings(max_examples=40)
@given(
    st.dictionaries(
        st.from_regex(r"--[a-z]{3,8}-x", fullmatch=True),
        st.from_regex(r"[a-z0-9][a-z0-9/=:{} #;&]{0,12}[a-z]", fullmatch=True),
        min_size=1,
        max_size=5,
    )
)
def test_every_format_gives_back_the_flags(write, flags):
    text = write([word for pair in flags.items() for word in pair])
    read = Settings(*(reading.settings for reading in read_launches(Text("t", text)))).of(Origin.LAUNCH)
    assert {each.spelling: each.value for each in read} == flags
    assert all(each.spelling in text.split("\n")[each.evidence.line - 1] for each in read)


@pytest.mark.parametrize("text", LAUNCHES.values(), ids=LAUNCHES)
@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from([*"\n\"'\\:-[]{}()$&*#, ", "", "²", "- "])),
        max_size=4,
    )
)
def test_damage_never_raises(text, cuts):
    for share, length, new in cuts:
        at = int(share * len(text))
        text = text[:at] + new + text[at + length :]
    list(read_launches(Text("t", text)))


def test_a_nested_key_is_not_a_top_level_one():
    assert not list(find_yaml(Text("t", "a:\n  b: 1\n  services:\n    c: 2\n"), ["services"]))


def test_aliases_cannot_expand_without_end():
    levels = "".join(f"x{n}: &x{n} [{', '.join([f'*x{n - 1}'] * 9)}]\n" for n in range(1, 12))
    (source,) = report_of(f"x0: &x0 a\n{levels}{SERVICE}").sources
    assert "limits" in source.message
