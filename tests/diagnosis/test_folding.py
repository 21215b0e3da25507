import pytest

from inspectors.diagnosis.catalogue import catalogue
from inspectors.diagnosis.examples.common import model_config
from tests.helpers import report_of, rule_ids

BANNER = "INFO 01-02 10:00:00 [api_server.py:1] vLLM API server version 0.10.2\n"
KNOWN = "OSError: [Errno 24] Too many open files\n"
UNKNOWN = "RuntimeError: the moon is full\n"
QUIET = 'INFO:     10.0.0.1:1 - "GET /health HTTP/1.1" 200 OK\n'
FRAMES = '  File "/app/main.py", line 1, in run\n    run()\n' * 40


def test_an_unknown_error_of_the_same_traceback_is_folded():
    (finding,) = report_of(BANNER + KNOWN + FRAMES + UNKNOWN + FRAMES + "ValueError: the tide is out\n").findings
    assert (finding.rule, finding.folded) == ("too-many-open-files", 2)


@pytest.mark.parametrize("errors_between", [0, 20])
def test_an_unrelated_error_far_below_is_a_finding_of_its_own(errors_between):
    shutdown = "".join(f"RuntimeError: worker {'x' * n} has gone\n" for n in range(errors_between))
    report = report_of(BANNER + KNOWN + shutdown + QUIET * 5000 + UNKNOWN)
    assert rule_ids(report) == ["too-many-open-files", "unrecognised-error"]
    assert report.findings[0].folded == errors_between
    assert "the moon is full" in report.findings[1].title


def test_an_unknown_error_before_a_known_one_comes_first():
    assert rule_ids(report_of(BANNER + UNKNOWN + KNOWN)) == ["unrecognised-error", "too-many-open-files"]


def test_a_line_that_a_rule_lists_twice_is_counted_once(monkeypatch):
    real = catalogue()["too-many-open-files"]

    def check(subject):
        return [problem._replace(evidence=[*problem.evidence] * 2) for problem in real.check(subject)]

    monkeypatch.setitem(catalogue(), real.id, real._replace(check=check))
    assert [finding.folded for finding in report_of(KNOWN).findings] == [0]
    assert [finding.folded for finding in report_of(KNOWN * 5).findings] == [3]


def test_a_good_start_refutes_a_prediction_and_a_log_line_confirms_it():
    launch = "vllm serve org/model --max-num-seqs 512 --max-num-batched-tokens 256\n"
    refusal = "ValueError: max_num_batched_tokens (256) must be greater than or equal to max_num_seqs (512).\n"
    assert rule_ids(report_of(launch)) == ["step-below-batch"]
    assert rule_ids(report_of(launch, BANNER + "INFO:     Application startup complete.\n")) == []
    (finding,) = report_of(launch, BANNER + refusal).findings
    assert [quote.source for quote in finding.evidence] == ["paste-2", "paste-1", "paste-1"]


@pytest.mark.parametrize("prefix", ["", "(EngineCore_DP0 pid=20) ERROR 01-02 10:00:01 [core.py:708] "])
@pytest.mark.parametrize(
    "link",
    [
        "The above exception was the direct cause of the following exception:\n",
        "During handling of the above exception, another exception occurred:\n",
    ],
)
def test_a_chained_exception_is_folded_however_deep_its_traceback(prefix, link):
    lines = (KNOWN + link + FRAMES * 4 + UNKNOWN).splitlines(keepends=True)
    log = BANNER + "".join(prefix + line for line in lines)
    assert rule_ids(report_of(log)) == ["too-many-open-files"]
    later = QUIET * 200 + "ValueError: the tide is out\n"
    assert rule_ids(report_of(log + later)) == ["too-many-open-files", "unrecognised-error"]


def test_an_error_that_each_rank_prints_before_the_cause_is_folded_for_all_ranks():
    errors = ["TypeError: something is amiss", "ValueError: Model architectures ['Llama'] failed to be inspected."]
    ranks = (FRAMES * 3 + "".join(f"[rank{rank}]: {error}\n" for error in errors) for rank in range(4))
    assert rule_ids(report_of(BANNER + "".join(ranks))) == ["architecture-failed-to-import"]


@pytest.mark.parametrize("lines_between", [5, 300])
@pytest.mark.parametrize(
    "refusal",
    [
        "ValueError: This model's maximum context length is 4096 tokens. However, you requested 5000 tokens (4000 in "
        "the messages, 1000 in the completion).\n",
        "ValueError: Invalid grammar specification.\n",
        "ValueError: At most 1 image(s) may be provided in one request.\n",
    ],
)
@pytest.mark.parametrize(
    ("failure", "rule"),
    [
        ("TimeoutError: RPC call to execute_model timed out.\n", "engine-stalled"),
        ("RuntimeError: CUDA error: an illegal memory access was encountered\n", "cuda-kernel-crashed"),
        ("Watchdog caught collective operation timeout: WorkNCCL(SeqNum=1)\n", "rank-stopped-answering"),
    ],
)
def test_a_refused_request_does_not_hide_a_later_failure_of_the_server(refusal, lines_between, failure, rule):
    log = BANNER + "INFO:     Application startup complete.\n" + refusal + QUIET * lines_between + failure
    first, second = report_of(log).findings
    assert (first.rule, first.severity, second.severity) == (rule, "error", "warning")


def test_a_refused_request_gives_way_to_a_cause_whose_line_is_only_a_warning():
    cause = "NCCL WARN NCCL cannot be captured in a graph if either\nRuntimeError: NCCL error: invalid usage\n"
    report = report_of("ValueError: Invalid grammar specification.\n" + cause)
    assert rule_ids(report) == ["nccl-feature-unsupported", "output-constraint-refused"]


@pytest.mark.parametrize(
    ("printed", "rules"),
    [
        (", 'tensor_parallel_size': 2", ["heads-do-not-divide"]),
        ("", ["heads-do-not-divide"]),
        (", 'tensor_parallel_size': 8", []),
    ],
)
@pytest.mark.parametrize("flag", ["-tp", "--tensor-parallel-size"])
def test_a_good_start_with_other_arguments_does_not_refute_the_edited_launch(flag, printed, rules):
    log = f"{BANNER}INFO non-default args: {{'model': 'org/model'{printed}}}\nINFO:     Application startup complete.\n"
    config = model_config(num_attention_heads=28, num_key_value_heads=4)
    assert rule_ids(report_of(f"vllm serve org/model {flag} 8\n", log, files={"config.json": config})) == rules


def test_a_wrapper_after_many_ranks_have_printed_the_cause_is_folded():
    log = BANNER + (FRAMES + KNOWN) * 16 + FRAMES + UNKNOWN
    assert rule_ids(report_of(log)) == ["too-many-open-files"]
    assert rule_ids(report_of(log + QUIET * 500 + "ValueError: the tide is out\n"))[1:] == ["unrecognised-error"]
