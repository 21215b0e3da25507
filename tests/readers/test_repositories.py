import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inspectors
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import client_error, config, ensemble, refusal, request, sent, step
from inspectors.readers.repositories import read_layout
from tests.helpers import report_of, rule_ids, write
from tests.rigs.mutations import FILES

TEXTS = {f"models/{name}": text for name, text in FILES.items() if text}
WORDS = ["-1", "0", "9" * 24, "${x}", '""', "[ ]", "{ }", "...", '"chain"', "TYPE_FP32", "0x10", '"a{b}\\\\1"']


def test_a_layout_has_each_folder_of_a_repository_with_its_versions():
    entries = {"r/a/config.pbtxt": 9, "r/a/1/model.py": 5, "r/a/02": None, "r/a/10": None, "r/b": None, "r/c.txt": 1}
    (reading,) = read_layout(entries)
    assert [(folder.path, folder.versions) for folder in reading.records] == [("r/a", [1, 10]), ("r/b", [])]
    assert read_layout({"r/a/1/model.py": 5}) == []


def test_configs_alone_leave_folders_and_files_unknown():
    assert rule_ids(report_of(files={name: text for name, text in TEXTS.items() if name.endswith("pbtxt")})) == []


def test_an_empty_version_folder_is_one_whose_weights_were_left_out(tmp_path):
    write(tmp_path, config(backend="onnxruntime") | ensemble())
    for name in ("ranker", "chain"):
        (tmp_path / "models" / name / "1").mkdir()
    assert rule_ids(inspectors.check(tmp_path)) == []
    (tmp_path / "models" / "chain" / "1").rmdir()
    assert rule_ids(inspectors.check(tmp_path)) == ["no-model-version"]


def test_a_config_in_a_folder_of_any_name_is_not_misnamed():
    assert rule_ids(report_of(files={"home/report/config.pbtxt": FILES["lexer/config.pbtxt"]})) == []


def test_a_model_that_loaded_ran_on_another_copy():
    log = triton_log("loading: chain:1", "successfully loaded 'chain'", level="I")
    assert rule_ids(report_of(log, files=ensemble(step(version="")))) == []


def test_a_failed_load_comes_before_the_clients_complaint_about_it():
    files = {"client.log": client_error("Request for unknown model: 'ranker' has no available versions")}
    files["server.log"] = refusal("Internal: Unsupported model IR version: 10, max supported IR version: 9")
    assert rule_ids(report_of(files=files))[0] == "model-file-unsupported"


@pytest.mark.parametrize(("shape", "advice"), [("4", "[1, 4]: prepend"), ("1, 5", "Reshape or transpose")])
def test_the_shape_to_send_is_named(shape, advice):
    values = 4 if shape == "4" else 5
    assert advice in report_of(files=config() | request(sent(shape=shape, values=values))).findings[0].fix


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 400), st.sampled_from(WORDS)), max_size=4))
def test_no_damage_to_a_repository_or_its_request_makes_a_rule_fail(changes):
    files = TEXTS | request(sent("text", "BYTES", "1, 1", 1), model="chain")
    words = {name: text.split(" ") for name, text in files.items()}
    places = [(name, index) for name, each in words.items() if "model.py" not in name for index in range(len(each))]
    for place, word in changes:
        name, index = places[place % len(places)]
        words[name][index] = word
    report_of(files={name: " ".join(each) for name, each in words.items()})


def test_a_fault_of_many_models_says_how_many(tmp_path):
    for index in range(9):
        write(
            tmp_path, {f"m{index}/config.pbtxt": f'name: "x{index}"\nbackend: "python"\n', f"m{index}/1/model.py": ""}
        )
    (finding,) = [each for each in inspectors.check(tmp_path).findings if each.rule == "model-name-mismatch"]
    assert finding.explanation.endswith("It is the same for m1, m2, m3 and 5 more.")


@pytest.mark.parametrize(
    ("reason", "rule"),
    [
        ("Unsupported model IR version: 10, max supported IR version: 9", "model-file-unsupported"),
        ("KeyError: 'threshold'", "python-model-raised"),
    ],
)
def test_an_ensembles_complaint_folds_under_the_fault_of_its_step(reason, rule):
    complaint = triton_log("Invalid argument: ensemble chain contains models that are not available: ranker")
    (finding,) = report_of(refusal(f"Internal: {reason}") + complaint).findings
    assert (finding.rule, finding.folded) == (rule, 1)
