import pytest

from inspectors.diagnosis.catalogue import catalogue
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
