import re

import pytest

import inspectors
from tests.first_reports import LOOP, REPORTS, as_lump, files_of
from tests.helpers import engine_of, report_of, rule_ids, write


def words(report):
    return [(f.rule, f.severity, f.certainty, f.title, f.explanation, f.fix) for f in report.findings]


def first(name):
    return report_of(files=files_of(name)).findings[0]


@pytest.mark.parametrize("name", REPORTS)
def test_the_cause_comes_first_and_quotes_the_right_lines(name, tmp_path):
    rule, files = REPORTS[name]
    finding = inspectors.check(write(tmp_path, files)).findings[0]
    assert (finding.rule, finding.severity != "info") == (rule, True)
    assert finding.evidence
    for evidence in finding.evidence:
        line = (tmp_path / evidence.source).read_text().split("\n")[evidence.line - 1]
        assert evidence.text.rpartition("… ")[2] in line


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("fenced", [False, True])
@pytest.mark.parametrize("name", REPORTS)
def test_one_lump_gives_the_same_answer(name, fenced, backwards):
    files = files_of(name)
    assert words(report_of(as_lump(files, fenced, backwards))) == words(report_of(files=files))


@pytest.mark.parametrize("name", REPORTS)
def test_a_quoted_reply_gives_the_same_answer(name):
    quoted = re.sub(r"(?m)^", "> ", as_lump(files_of(name)))
    assert words(report_of(quoted)) == words(report_of(files=files_of(name)))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("gb18030"),
        lambda text: text.replace(" ", "\u00a0").encode(),
        lambda text: "".join(f"\x1b[32m{line}\x1b[0m\n" for line in text.splitlines()).encode(),
    ],
    ids=["crlf", "cr", "bom", "utf-16", "utf-16-no-bom", "gb18030", "no-break-spaces", "colours"],
)
@pytest.mark.parametrize("name", REPORTS)
def test_files_as_people_save_them_give_the_same_answer(name, save):
    files = files_of(name)
    assert words(report_of(files={key: save(text) for key, text in files.items()})) == words(report_of(files=files))


@pytest.mark.parametrize("name", ["reuse-crash", "reuse-before-launch"])
def test_on_old_releases_the_fix_leads_with_turning_reuse_off(name):
    fix = first(name).fix
    assert fix.startswith('Set enable_kv_cache_reuse to "false"')
    assert "most build scripts lack the flag" in fix


def test_wsl_is_claimed_only_when_an_input_shows_it():
    assert "do not say what this host is" in first("cuda-ipc").explanation
    with_uname = files_of("cuda-ipc") | {"uname.txt": "Linux box 6.6.87.2-microsoft-standard-WSL2 x86_64"}
    assert "This host is WSL2" in report_of(files=with_uname).findings[0].explanation


def test_follow_on_errors_and_noise_are_not_findings():
    report = report_of(files=files_of("cuda-ipc"))
    assert rule_ids(report) == ["cuda-ipc-unavailable", "token-cap-starves-batch", "window-below-sequence"]
    assert report.findings[0].folded == 2
    assert [line["count"] for line in inspectors.to_json(report)["deployments"][0]["harmless"]] == [250]


def test_fp8_is_certain_only_when_the_kv_type_is_known():
    assert first("edge-system-prompt").certainty == "likely"
    assert "unconfirmed" in first("edge-system-prompt").explanation
    debug = "KVCache(dtype=kFP8) of shape [36, 4, 2, 8, 4096, 128] allocated on GPU with size: 1207959552 bytes"
    assert report_of(debug, files=files_of("edge-system-prompt")).findings[0].certainty == "certain"


def test_a_log_alone_explains_both_start_ups():
    test_run, served = (start.kv for start in engine_of(files=files_of("cuda-ipc")).starts)
    assert (test_run.blocks, test_run.limit, test_run.fraction) == (33110, "fraction", 0.6)
    assert (served.blocks, served.limit, served.uncapped_blocks) == (80, "token cap", 27430)
    assert test_run.bytes_per_token_range == served.bytes_per_token_range == (12288, 12288)


def test_664_blocks_lists_candidates_and_claims_none():
    budget = engine_of(files=files_of("664-blocks")).kv
    assert (budget.logged_blocks, budget.expected_blocks, budget.expected_range) == (664, 5419, (5418, 5421))
    assert budget.limit is None
    assert "42,433 to 42,496" in budget.candidates[0]
    assert len(budget.candidates) == 4


@pytest.mark.parametrize("output", [LOOP, LOOP.replace("\n", "\\n")])
def test_a_report_with_no_file_takes_the_model_from_its_name(output):
    report = report_of(
        "model: Qwen2-7B\ntrt-llm: Engine version 0.13.0.dev2024082000\n"
        f'config: "temperature":0.1,   "top_k":50,  "top_p":0.9,",  "stream":false\n\noutput:\n{output}\n\nWhy?\n'
        "total log: max tokens in paged kv cache: total: 39.39 GiB, available: 20.58 GiB\n"
        "Number of blocks in KV cache primary pool: 664"
    )
    repeats, blocks = report.findings
    assert re.search(
        r"Qwen2-7B-Instruct ships repetition_penalty 1\.05.*assumed.*temperature 0\.1", repeats.explanation
    )
    assert "5,419" in blocks.title
    assert "assumed" in blocks.explanation
