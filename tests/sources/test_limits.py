"""A limit either loses nothing or makes its source partial, and an ordinary long log meets none."""

import json

import pytest

import inspectors
from benchmarks.logs import LAUNCH as TRITON_LAUNCH
from benchmarks.logs import STARTED as TRITON_STARTED
from inspectors.diagnosis.examples.common import engine, model_config, pbtxt
from inspectors.facts.units import MIB
from inspectors.formats.limits import capped, recording_cuts
from inspectors.runtimes.reading import Kind
from inspectors.sources import texts
from inspectors.sources.streams import read_bytes
from tests.fuzz.targets import examples
from tests.helpers import report_of, rule_ids, run, run_json, write
from tests.rigs import servers

GOOD = "vllm serve Qwen/Qwen3-8B --tensor-parallel-size 2\n"
BAD = "vllm serve Qwen/Qwen3-8B --tensor-parallel-size 3\n"
STARTED = "INFO vLLM API server version 0.10.2\nINFO:     Application startup complete.\n"
OUT_OF_MEMORY = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB\n"
QUIET = "nothing happens on this line\n"
FILLER = QUIET * (2 * MIB // len(QUIET) + 1)
REQUEST = '{"model": "Qwen/Qwen3-8B", "prompt": "hi", "max_tokens": NUMBER}\n'


def many(count, text):
    return "".join(text.replace("NUMBER", str(number)) for number in range(1, count + 1))


def lettered(count, text):
    """Its copies differ in more than digits."""
    letters = str.maketrans("0123456789", "abcdefghij")
    return "".join(text.replace("WORD", str(number).translate(letters)) for number in range(count))


def named(cases):
    return pytest.mark.parametrize("case", cases.values(), ids=cases.keys())


def test_a_cap_notes_a_cut_only_when_something_new_is_left():
    with recording_cuts() as cuts:
        assert list(capped("ab", 2, "letters")) == ["a", "b"]
        assert list(capped("aaaba", 2, "letters", key=str)) == ["a", "a", "b"]
        assert cuts == []
        assert list(capped("abc", 2, "letters")) == ["a", "b"]
    assert [cut.message for cut in cuts] == ["it has more than 2 letters, which is the limit"]


@named(
    {
        "commands": (many(600, "vllm serve Qwen/Qwen3-8B --port NUMBER\n") + BAD, "500 different commands"),
        "configs": (many(501, '{"eos_token_id": NUMBER}\n'), "500 configs"),
        "requests": (many(501, REQUEST), "500 requests and replies"),
        "curl": (many(51, "curl localhost:NUMBER/v1/completions\n"), "50 requests with curl"),
        "calls": ("import vllm\n" + many(51, "LLM('a/b', seed=NUMBER)\n"), "50 different Python calls"),
        "unclosed calls": ("import vllm\n" + "LLM(\n" * 501, "500 Python calls that are never closed"),
        "client calls": (many(51, "SamplingParams(top_k=NUMBER)\n"), "50 requests in Python"),
        "addresses": (many(51, "http://h/v2/models/mNUMBER/infer\n"), "50 different requests"),
        "replies": (many(201, "Generated text: 'NUMBER'\n"), "200 replies"),
        "containers": (many(201, "docker run -p NUMBER:80 nginx:1\n"), "200 containers"),
        "pods": (many(201, "Containers:\nName: NUMBER\n"), "200 described pods"),
        "ports": ("docker run -p 1-30000:1-30000 nginx:1\n", "20,000 published ports"),
        "YAML blocks": (many(1001, "kind: ConfigMap\n---\n"), "1,000 blocks of YAML"),
        "Dockerfile": ("FROM a/b\n" + "COPY a b\n" * 5000, "5,000 Dockerfile instructions"),
        "options": ("kv_cache_config: {}\n" + many(500, "kNUMBER: 1\n"), "500 keys in one options file"),
        "settings": (model_config(**{f"k{number}": 1 for number in range(20_000)}), "20,000 settings"),
        "words": (GOOD.strip() + " a" * 20_000, "20,000 words"),
        "ranks": ("mpirun" + " -n 1 tritonserver --a :" * 129, "128 calls in one shell statement"),
        "variables": (many(1001, "VNUMBER=1\n") + GOOD, "1,000 shell variables"),
        "one word": ("echo\nA=aaaa\n" + "A=$A$A\n" * 16 + GOOD, "64,000 characters of variables in one word"),
        "one script": ("A=(a b)\n" + 'A=("${A[@]}" "${A[@]}")\n' * 30 + BAD, "1,000,000 characters"),
        "env file": ("A=aaaa\n" + "A=$A$A\n" * 16, "64,000 characters of variables in one env file"),
        "GPUs": ("Product Name : NVIDIA L4\n" * 65, "64 GPUs"),
        "ensemble": (
            'name: "e"\nplatform: "ensemble"\nensemble_scheduling {\n'
            + many(201, 'step { model_name: "mNUMBER" }\n')
            + "}",
            "200 steps",
        ),
        "services": (lettered(65, "sWORD  | INFO vLLM API server version 0.10.2\n"), "64 Compose services"),
        "models": (
            many(2001, "I0102 10:00:00.000001 7 model_lifecycle.cc:472] loading: mNUMBER:1\n"),
            "2,000 models in one run",
        ),
        "lookalikes": (FILLER + lettered(1001, "the command: WORD\n" + QUIET * 3), "1,000 different passages"),
    }
)
def test_what_is_cut_is_said(case):
    text, limit = case
    report = report_of(GOOD, text)
    assert report.sources[1].status == "partial" and f"more than {limit}" in report.sources[1].message
    assert report.verdict != "ok"


def test_a_misspelt_flag_is_found_after_hundreds_of_others():
    report = report_of("pip install vllm==0.11.0\nvllm serve a/b" + " --seed 1" * 300 + " --tensor-paralel-size 2")
    assert "unknown-flag" in rule_ids(report)


@named(
    {
        "one command many times": GOOD * 600 + BAD,
        "prose that names a program": lettered(600, "run.py said WORD, and vllm too\n") + BAD,
        "a log of variables": lettered(15_000, "time=1 level=info id=WORD\n") + "n=3\n" + BAD.replace(" 3", " $n"),
        "JSON of no concern": many(600, '{"n": NUMBER}\n') + model_config() + "\nvllm serve ./m -tp 3\n",
        "a long line": f"echo {'a' * 70_000}; {BAD}",
        "many arguments": BAD.replace("--tensor", f"--served-model-name {'a ' * 5000}--tensor"),
        "open quotes": '--a "b\n\n' * 400 + QUIET * 300 + BAD.replace("--tensor", '--chat-template "a\nb" --tensor'),
        "calls in comments": "import vllm\n" + "# LLM(a)\n" * 60 + "LLM('Qwen/Qwen3-8B', tensor_parallel_size=3)\n",
        "a long call": f"import vllm\nLLM('Qwen/Qwen3-8B', chat_template='{'a' * 20_000}', tensor_parallel_size=3)\n",
        "options far down": "vllm serve Qwen/Qwen3-8B --config a.yaml\n" + QUIET * 4000 + "\ntensor-parallel-size: 3\n",
        "flattened YAML far down": QUIET * 4000
        + "services:\nllm:\nimage: vllm/vllm-openai\ncommand: --model Qwen/Qwen3-8B --tensor-parallel-size 3\n",
    }
)
def test_a_fault_is_found_past(case):
    report = report_of(case)
    assert (report.sources[0].status, "heads-do-not-divide" in rule_ids(report)) == ("ok", True)


@named(
    {
        "command": (BAD, "launch command"),
        "continued command": ("tritonserver \\\n  --model-repository /m\n", "launch command"),
        "engine": (engine(), "engine config"),
        "pbtxt": (pbtxt("python", a=1), "config.pbtxt"),
        "Compose": ("services:\n  a:\n    image: vllm/vllm-openai\n    command: --model a/b\n", "container"),
    }
)
def test_what_a_long_text_holds_past_its_start_is_named(case):
    text, kind = case
    report = report_of(GOOD + STARTED + FILLER + text + "\n" + FILLER)
    (source,) = report.sources
    assert (report.verdict, source.status) == ("unknown", "partial")
    assert source.message.startswith(f"the {kind} at line 72,3") and "over 2 MiB" in source.message


@pytest.mark.parametrize("edge", [texts.LOG_HEAD, 3 * MIB], ids=["the head", "a block"])
def test_a_command_across_the_end_of_something_is_noticed(edge):
    start = "tritonserver \\\n"
    text = (STARTED + FILLER * 2)[: edge - len(start) - 3] + f"\n{start}  --model-repository /m\n{FILLER}"
    assert report_of(text).sources[0].status == "partial"


def test_a_long_file_of_requests_is_partial():
    request = json.dumps({"model": "a", "prompt": "a" * 2000}) + "\n"
    assert "not all its requests" in report_of(request * 1100).sources[0].message


def test_the_markers_find_every_command_and_config_of_the_rules_examples(monkeypatch):
    monkeypatch.setattr(texts, "MAX_PASTE_BYTES", 1000)
    monkeypatch.setattr(texts, "LOG_HEAD", 500)
    sampled = {Kind.MENTION, Kind.LOG, Kind.REQUEST, Kind.RESPONSE, Kind.HOST}
    missed = []
    for example in dict.fromkeys(examples("")):
        if {reading.kind for reading in read_bytes("text", b"a\n" + example[:990]).readings} - sampled:
            (source,) = read_bytes("text", (QUIET * 50).encode() + example).sources
            missed += [] if "which is the limit" in (source.message or "") else [example]
    assert missed == []


@named(
    {
        "JSON lines": '{"level": "info", "name": "vllm", "id": "WORD", "message": "done"}\n',
        "requests as JSON": '{"level": "info", "prompt": "docker run WORD; vllm serve a --b", "max_tokens": 9}\n',
        "prompts": "INFO Received request WORD: prompt: 'vllm serve WORD --tp 3', params: SamplingParams(top_k=1)\n",
        "logfmt": "time=1 level=info app=vllm id=WORD\n",
        "a logger named like a program": "2025-01-02 vllm - INFO - run.py served WORD\n",
        "a service named like a program": "trtllm-serve  | INFO served WORD\n",
        "health checks": "+ curl -sf localhost:8000/health\nINFO served WORD\n",
        "restarts": GOOD + STARTED + "INFO served WORD\n" * 200,
        "a progress bar": "\rWORD |####      |",
    }
)
@pytest.mark.parametrize("size", [MIB // 4, 3 * MIB], ids=["read whole", "searched"])
def test_a_healthy_log_stays_ok(case, size):
    report = report_of(GOOD + STARTED + lettered(size // len(case), case))
    assert (report.verdict, report.sources[0].status) == ("ok", "ok")


def test_a_gateways_log_of_requests_stays_ok():
    report = report_of(GOOD, many(600, f"10:00:00 sent {REQUEST}"))
    assert (report.verdict, report.sources[1].status) == ("ok", "ok")


@named(
    {
        "at its end": "a" * 3 * MIB + OUT_OF_MEMORY,
        "across a cut": "a" * (3 * MIB - len(STARTED) - 30) + OUT_OF_MEMORY.strip() + " a" * MIB,
        "amid a progress bar": "\r1%" * MIB + "\r" + OUT_OF_MEMORY.strip() + "\r2%" * MIB,
    }
)
def test_an_error_in_a_very_long_line_is_found(case):
    (finding,) = report_of(STARTED + case).findings
    assert (finding.rule, finding.evidence[0].line) == ("gpu-out-of-memory", 3)


def test_an_error_in_a_very_long_record_of_dockers_is_found():
    records = (json.dumps({"log": text}) for text in ("a\n", "a " * 2 * MIB + OUT_OF_MEMORY))
    (finding,) = report_of("\n".join(records)).findings
    assert (finding.rule, finding.evidence[0].line) == ("gpu-out-of-memory", 2)


def test_one_services_restarts_do_not_hide_anothers_failure():
    def spoken(service, text):
        return "".join(f"{service}  | {line}\n" for line in text.splitlines())

    log = spoken("a", STARTED + OUT_OF_MEMORY) + spoken("b", STARTED + QUIET * 2500) * 60
    assert rule_ids(report_of(log)) == ["gpu-out-of-memory"]


@pytest.mark.parametrize(("batch", "status"), [("NUMBER", "partial"), ("8", "ok")], ids=["different", "reloaded"])
def test_only_different_engines_count_towards_the_limit_of_start_ups(batch, status):
    startup = (
        f"[TensorRT-LLM][INFO] TRTGptModel maxNumSequences: 1\n[TensorRT-LLM][INFO] TRTGptModel maxBatchSize: {batch}\n"
        "[TensorRT-LLM][INFO] Using 4096 tokens in paged KV cache.\n"
    )
    assert report_of(TRITON_LAUNCH + many(17, startup) + TRITON_STARTED).sources[0].status == status


def test_a_long_listing_is_read_to_its_end():
    listing = "Filesystem Size Used Avail Use% Mounted on\n" + many(300, "tmpfs 64M 0 64M 0% /mNUMBER\n")
    (reading,) = read_bytes("df", listing.encode()).readings
    assert len(reading.records) == 300


def test_a_cut_exits_with_2_and_so_does_its_snapshot(tmp_path):
    write(tmp_path, {"paste.txt": GOOD + FILLER + BAD})
    run("share", "paste.txt", "-o", "snapshot.json", cwd=tmp_path)
    for source in ("paste.txt", "snapshot.json"):
        status, report = run_json("check", source, cwd=tmp_path)
        assert (status, report["verdict"], report["sources"][-1]["status"]) == (2, "unknown", "partial")


def test_a_text_with_nothing_before_the_cut_is_partial_and_not_skipped():
    assert report_of("vLLM fails for me.\n" + FILLER + BAD).sources[0].status == "partial"
    assert report_of(FILLER + BAD).sources[0].status == "partial"


def test_an_error_outranks_a_cut():
    assert report_of(BAD + FILLER + GOOD).verdict == "error"


def test_a_list_of_more_models_than_are_read_is_partial():
    cards = [{"id": f"m{number}", "owned_by": "Triton Inference Server"} for number in range(1001)]
    with servers.serve("vllm") as mock:
        mock.overrides["/v1/models"] = {"data": cards}
        (source,) = inspectors.check(mock.url, timeout=30).sources
    assert source.status == "partial" and "only the first 1,000 of its 1,001 models" in source.message
