import json
import os
from pathlib import Path

import pytest

from inspectors.facts.keys import Key
from inspectors.facts.topics.containers import ContainerKey
from inspectors.render.to_json import to_json
from inspectors.reports.building import build_report
from inspectors.sources.inputs import Inputs
from inspectors.sources.processes import is_process, read_process
from tests.helpers import report_of, rule_ids, write
from tests.live.test_owners import nested, unshare
from tests.rigs import free_port

SAMPLE = Path(__file__).parents[2] / "assets/samples/starved-cache"


def config(layers):
    shape = {"hidden_size": 1024, "num_attention_heads": 16, "vocab_size": 32000, "intermediate_size": 4096}
    return json.dumps(
        {"architectures": ["LlamaForCausalLM"], "model_type": "llama", "num_hidden_layers": layers} | shape
    )


def report(*pids):
    return build_report(sum((read_process(f"pid://{pid}", 120) for pid in pids), Inputs()))


def engine(pid):
    (deployment,) = report(pid).deployments
    (only,) = deployment.engines
    return only


@pytest.mark.parametrize("second", ["/bin/vllm serve", "-m sglang.launch_server --model-path", "/bin/trtllm-serve"])
def test_two_servers_are_two_deployments(start_processes, tmp_path, second):
    write(tmp_path, {"a/vllm/config.json": config(8), "b/vllm/config.json": config(12)})
    ports = [free_port(), free_port()]
    tree = start_processes(
        nested(f"python3 /bin/vllm serve ./vllm --port {ports[0]} -tp 2", listens=ports[:1], cwd=tmp_path / "a"),
        nested(f"python3 {second} {tmp_path}/b/vllm --port={ports[1]}", "VLLM::EngineCore", listens=ports[1:]),
    )
    found = report(tree.pid, tree.pids[-1])
    assert {source.status for source in found.sources} == {"ok"}
    assert {
        (each.facts.count(ContainerKey.LISTEN_PORT), each.facts.count(Key.TP) == 2, engine.facts.count(Key.LAYERS))
        for each in found.deployments
        for engine in each.engines
    } == {(ports[0], True, 8), (ports[1], False, 12)}


def test_secrets_and_other_variables_stay_out(start_processes):
    words = ["python3", "/bin/vllm", "serve", "a/b", "--api-key", "open sesame'1", "sesame2", "--hf-token=sesame3"]
    env = {"HF_TOKEN": "sesame4", "VLLM_API_KEY": "sesame5", "DATABASE": "sesame6", "VLLM_S3_KEY": "sesame7"}
    tree = start_processes(
        nested([*words, "--max-num-seqs", "7"], env=env | {"VLLM_USE_V1": "0", "NCCL_P2P_DISABLE": "1"})
    )
    inputs = read_process(f"pid://{tree.pid}", 120)
    assert "sesame" not in repr(inputs) + json.dumps(to_json(build_report(inputs)))
    assert "NCCL_P2P_DISABLE=1" in repr(inputs)
    facts = engine(tree.pid).facts
    assert (facts.count(Key.MAX_BATCH_SIZE), facts.value(Key.V1)) == (7, False)


@pytest.mark.parametrize(("flags", "layers"), [("", 8), ("--revision old", 4), ("--revision bbb", 4)])
@pytest.mark.parametrize(("variable", "hub"), [("HOME", ".cache/huggingface/hub"), ("HF_HOME", "hub")])
def test_a_model_in_the_hub_cache(start_processes, tmp_path, variable, hub, flags, layers):
    files = {"refs/main": "aaa", "refs/old": "bbb\n", "blobs/1": config(8), "snapshots/bbb/config.json": config(4)}
    folder = write(tmp_path / hub / "models--org--mine", files)
    (folder / "snapshots/aaa").mkdir()
    (folder / "snapshots/aaa/config.json").symlink_to("../../blobs/1")
    tree = start_processes(nested(f"python3 /bin/vllm serve org/mine {flags}", env={variable: str(tmp_path)}))
    assert engine(tree.pid).facts.count(Key.LAYERS) == layers


def test_an_options_file_names_the_model(start_processes, tmp_path):
    options = "model: m\nmax-model-len: 777\ngpu-memory-utilization: 0.5\n"
    write(tmp_path, {"m/config.json": config(8), "serve.yaml": options})
    facts = engine(start_processes(nested("python3 /bin/vllm serve --config serve.yaml", cwd=tmp_path)).pid).facts
    assert (facts.count(Key.LAYERS), facts.count(Key.MAX_SEQ_LEN)) == (8, 777)


def test_a_triton_repository_reads_as_its_files_do(start_processes, tmp_path):
    files = {str(path.relative_to(SAMPLE)): path.read_text() for path in SAMPLE.rglob("config.*")}
    served = files["repo/tensorrt_llm/config.pbtxt"]
    engine_path = report_of(served).deployments[0].engines[0].facts.text(Key.ENGINE_PATH)
    files["repo/tensorrt_llm/config.pbtxt"] = served.replace(engine_path, str(tmp_path / "engine"))
    files |= {f"{Path(name).parent}/1/model.py": "pass" for name in files if name.startswith("repo")}
    write(tmp_path, files)
    (tmp_path / "repo/postprocessing/1").rename(tmp_path / "repo/postprocessing/one")
    port = free_port()
    line = f"tritonserver --model-repository=repo --http-port={port}"
    tree = start_processes(nested(line, listens=[port], cwd=tmp_path, env={"OMPI_COMM_WORLD_SIZE": "3"}))
    found = report(tree.pid)
    (deployment,) = found.deployments
    assert (deployment.facts.count(ContainerKey.LISTEN_PORT), deployment.facts.count(Key.WORLD_SIZE)) == (port, 3)
    assert [each.name for each in deployment.engines if each.facts.count(Key.LAYERS)] == ["tensorrt_llm"]
    handed = {name.replace("postprocessing/1", "postprocessing/one"): text for name, text in files.items()}
    assert sorted(rule_ids(found)) == sorted(rule_ids(report_of(f"mpirun -n 3 {line}", files=handed))) != []
    assert not [finding for finding in found.findings if finding.patch]


def test_files_are_those_that_the_process_sees(start_processes, tmp_path):
    """Its link is absolute, and so must be followed inside its own mounts."""
    write(tmp_path, {"mounted/config.json": config(4), "elsewhere/config.json": config(8)})
    (tmp_path / "link").symlink_to(tmp_path / "mounted")
    script = f'mount --bind {tmp_path}/elsewhere {tmp_path}/mounted && exec "$@"'
    tree = start_processes(
        nested(f"python3 /bin/vllm serve {tmp_path}/link"), within=[*unshare("--mount"), "sh", "-c", script, "sh"]
    )
    assert engine(tree.pid).facts.count(Key.LAYERS) == 8


def test_what_is_not_a_plain_file_is_not_opened(start_processes, tmp_path):
    (tmp_path / "m").mkdir()
    os.mkfifo(tmp_path / "m/config.json")
    (tmp_path / "loop").symlink_to("loop")
    tree = start_processes(nested("python3 /bin/vllm serve m --config loop", cwd=tmp_path))
    (source,) = report(tree.pid).sources
    assert source.status == "partial"
    assert "options file loop" in source.message and "no config.json of m" in source.message


def test_a_file_that_changed_since_the_start_is_marked(start_processes, tmp_path):
    write(tmp_path, {"m/config.json": config(8)})
    os.utime(tmp_path / "m/config.json", (4e9, 4e9))
    tree = start_processes(nested("python3 /bin/vllm serve m", cwd=tmp_path))
    assert "changed after the server started" in report(tree.pid).sources[1].message


@pytest.mark.parametrize(
    ("rest", "words"),
    [
        ("", "process number"),
        ("-1", "process number"),
        ("²", "process number"),
        ("9" * 10, "no such"),
        ("0", "no such"),
    ],
)
def test_bad_numbers(rest, words):
    (source,) = read_process(f"pid://{rest}").sources
    assert (is_process(source.name), source.status, words in source.message) == (True, "failed", True)


def test_a_process_that_is_no_server(start_processes):
    (source,) = report(start_processes(nested("python3 train.py --secret x")).pid).sources
    assert (source.status, source.message[:23]) == ("failed", "it is python3 train.py,")
