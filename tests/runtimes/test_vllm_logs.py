"""vLLM's logs, as its releases write them."""

import pytest

import inspectors
from inspectors.calculators.allowance import Place
from inspectors.diagnosis.examples.requests import chat, serve, tokenizer
from inspectors.runtimes.vllm.overheads import others
from tests.helpers import report_of, rule_ids, write

ENGINE = "INFO 05-01 10:00:00 llm_engine.py:98] Initializing an LLM engine (v0.4.1) with config: model='org/model'\n"
BANNER = "INFO 05-01 10:00:00 api_server.py:1] vLLM API server version 0.6.3\n"
TOO_LONG = (
    "ValueError: The model's max seq len (32768) is larger than the maximum number of tokens that can be stored in KV "
    "cache (9000).\n"
)
STARTED = "INFO:     Application startup complete.\n"


@pytest.mark.parametrize("launch", [ENGINE, BANNER + ENGINE])
@pytest.mark.parametrize("end", [STARTED, "Processed prompts: 100%|##########| 4/4\n"])
def test_a_second_attempt_that_works_makes_the_first_history(launch, end):
    report = report_of(launch + TOO_LONG + launch + end)
    assert report.verdict == "ok"
    assert [(f.rule, f.current) for f in report.findings] == [("pool-below-one-sequence", False)]


def test_the_later_of_two_failed_attempts_is_the_verdict():
    report = report_of(ENGINE + TOO_LONG + ENGINE + "ValueError: No available memory for the cache blocks.\n")
    assert [f.rule for f in report.findings if f.current] == ["no-memory-for-cache"]


def test_an_attempt_that_is_cut_off_clears_nothing():
    assert report_of(ENGINE + TOO_LONG + ENGINE).verdict == "error"


def test_further_data_parallel_engines_are_not_attempts():
    log = "(EngineCore_DP0 pid=7) " + ENGINE + TOO_LONG + "(EngineCore_DP1 pid=8) " + ENGINE
    assert report_of(log).deployments[0].earlier == []


@pytest.mark.parametrize(
    "line",
    [
        "Exception: the moon is full",
        "[rank0]: Exception: the moon is full",
        "torch._dynamo.exc.SomethingNew: the moon is full",
        "requests.exceptions.TooManyRedirects: the moon is full",
    ],
)
def test_an_exception_need_not_be_named_error(line):
    assert rule_ids(report_of(ENGINE + line)) == ["unrecognised-error"]


def test_a_warning_that_quotes_an_exception_is_no_error():
    assert rule_ids(report_of("WARNING 05-01 [plugins.py:1] Exception: not loaded\n" + STARTED)) == []


def test_a_template_file_beside_the_tokenizer_config_is_the_template(tmp_path):
    write(tmp_path, {"go.sh": serve(), "m/tokenizer_config.json": tokenizer(template=None), "ask.json": chat("system")})
    assert rule_ids(inspectors.check(tmp_path)) == ["chat-template-missing"]
    template = "{% if messages[0]['role'] == 'system' %}{{ raise_exception('System role not supported') }}{% endif %}"
    write(tmp_path, {"m/chat_template.jinja": template})
    (finding,) = inspectors.check(tmp_path).findings
    assert finding.rule == "chat-roles-refused"
    assert any(quote.source.endswith("chat_template.jinja") for quote in finding.evidence)
    write(tmp_path, {"ask.json": chat("user")})
    assert inspectors.check(tmp_path).findings == []


@pytest.mark.parametrize(
    "text",
    [
        "vllm serve org/video --omni --num-gpus 2",
        serve() + '{"prompt": "An otter", "size": "1024x1024"}',
        serve("""--speculative-config '{"model": <name>, "num_speculative_tokens": 3}'"""),
        serve("--gpu-memory-utilization 0.98"),
    ],
)
def test_commands_of_the_kind_that_recipes_give_raise_no_alarm(text):
    assert [finding.rule for finding in report_of(text).findings if finding.severity != "info"] == []


@pytest.mark.parametrize(("version", "charged"), [("0.6.3", False), ("0.6.4", True), ("0.6.6", False)])
def test_only_one_v0_release_pays_for_the_cuda_context_from_its_share(version, charged):
    (deployment,) = report_of(f"pip install vllm=={version}\n" + serve()).deployments
    assert (others(deployment.engines[0].facts) is Place.INSIDE) == charged
