"""A runtime is one folder and a rule is one file: each is dropped into a copy of the package, with no other change."""

import json
import shutil
from pathlib import Path

import pytest

import inspectors
from inspectors.runtimes import get_runtime, llm_runtimes, runtime_ids
from tests.helpers import run, write
from tests.rigs.servers import serve

HERE = Path(__file__).parent


def copy_with_additions(folder):
    package = shutil.copytree(Path(inspectors.__file__).parent, folder / "inspectors")
    shutil.copytree(HERE / "trial_engine", package / "runtimes/trial_engine")
    shutil.copy(HERE / "batch_of_one.py", package / "rules/launch")
    shutil.copy(HERE / "heads-not-dealt.yaml", package / "rules/parallelism")
    return folder


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return copy_with_additions(tmp_path_factory.mktemp("copy"))


def printed(copy, *words, **options):
    return run(*words, cwd=copy, env={"PYTHONPATH": str(copy)}, **options).stdout


def answer(copy, *words, **options):
    return json.loads(printed(copy, *words, "--json", **options))


@pytest.fixture
def stand_in():
    with serve("vllm") as mock:
        mock.overrides = {
            "/v1/models": {"data": [{"id": "m", "owned_by": "acme"}]},
            "/figures": "# TYPE trial_answers_total counter\ntrial_answers_total 7\ntrial_cache_share 0.25\n",
            "/about": {"version": "1.4.0"},
            "*": 404,
        }
        yield mock


def test_the_help_lists_the_runtime(copy):
    assert "trial-engine" in printed(copy, "kv", "--help")


def test_the_help_lists_every_runtime_that_serves_an_llm():
    assert llm_runtimes() == [name for name in runtime_ids() if get_runtime(name).serves_llm]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("trial-core==1.4.0\n\ntrial-serve --weights Qwen/Qwen3-32B --split 3", "heads-do-not-divide"),
        ("docker run --gpus all --ipc host acme/trial:1.4.0 --weights Qwen/Qwen3-32B --split 3", "heads-do-not-divide"),
        ("Trial Engine starting, release 1.4.0\nERROR cannot deal 28 heads to 8 GPUs", "heads-not-dealt"),
    ],
    ids=["command and package", "image", "log"],
)
def test_the_rules_judge_the_runtime(copy, text, rule):
    report = answer(copy, "check", "-", input=text + "\n")
    assert [(each["runtime"], each["version"]) for each in report["deployments"]] == [("trial-engine", "1.4.0")]
    assert [finding["rule"] for finding in report["findings"]] == [rule]


def test_a_broken_line_in_its_script_is_found(copy, tmp_path):
    write(tmp_path, {"go.sh": "trial-serve --weights a/b\n  --split 2\n"})
    (finding,) = answer(copy, "check", tmp_path / "go.sh")["findings"]
    assert "+trial-serve --weights a/b \\" in finding["patch"]


def test_kv_sizes_it(copy):
    budget = answer(copy, "kv", "Qwen3-32B", "--runtime", "trial-engine", "--kv-memory", "12GiB")
    assert (budget["block_size"], budget["blocks"]) == (48, 12 * 2**30 // (48 * 2 * 64 * 8 * 128 * 2))


def test_plan_writes_its_command(copy):
    question = "Qwen3-32B --runtime trial-engine --gpu l40s --gpus 4 --max-len 8192 --max-seqs 8"
    plan = printed(copy, "plan", *question.split())
    assert "Qwen3-32B · Trial Engine · 4 × L40S" in plan
    assert "trial-serve --weights Qwen/Qwen3-32B --split 2 --stages 1" in plan


def test_its_server_is_read(copy, stand_in):
    (server,) = answer(copy, "check", stand_in.url)["servers"]
    assert (server["runtime"], server["version"]) == ("trial-engine", "1.4.0")
    assert [(each["name"], each["success_count"], each["kv_usage"]) for each in server["models"]] == [("m", 7, 0.25)]
    assert set(stand_in.calls) == {"GET /v1/models", "GET /figures", "GET /about"}


def test_a_path_that_is_not_listed_as_harmless_is_never_called(tmp_path, stand_in):
    live = copy_with_additions(tmp_path) / "inspectors/runtimes/trial_engine/live.py"
    live.write_text(live.read_text().replace(', "GET /about"', ""))
    assert "GET /about is not among the calls known to be harmless" in printed(tmp_path, "check", stand_in.url)
    assert set(stand_in.calls) == {"GET /v1/models", "GET /figures"}


def test_the_rule_is_listed_and_explained(copy):
    assert "batch-of-one" in printed(copy, "rules")
    assert "The server runs one request at a time." in printed(copy, "rules", "batch-of-one")


@pytest.mark.parametrize("launch", ["vllm serve a/b --max-num-seqs", "trial-serve --weights a/b --at-once"])
def test_the_rule_fires_and_patches_in_each_runtime_s_spelling(copy, launch):
    (finding,) = answer(copy, "check", "-", input=f"{launch} 1\n")["findings"]
    assert finding["rule"] == "batch-of-one"
    assert f"+{launch} 8" in finding["patch"]
