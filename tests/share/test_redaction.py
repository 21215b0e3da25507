import json
import random
import re
import string
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspectors.diagnosis.examples.live import machine, serving
from inspectors.facts.keys import Key
from inspectors.facts.live.readings import GpuProcess, LiveModel
from inspectors.facts.live.window import Window
from inspectors.facts.safe_text import safe
from inspectors.share.redaction.lines import LineKind, TextContext
from inspectors.share.redaction.redactor import SENTENCE, Redactor
from inspectors.share.redaction.vocabulary import table
from tests.helpers import call, call_json, write
from tests.share.helpers import captured, exports
from tests.share.planted import LINES, PLANTED, SOURCES, UUID, value
from tests.share.shapes import LEAKY, ORDINARY_WORDS, PUBLIC, SECRETS
from tools.vocabulary.own import own_tables


def masked(text, redactor=None, layout=None):
    redactor, layout = redactor or Redactor(), layout or TextContext()
    redactor.learn(text, layout)
    return redactor.mask(text, layout)


def kept_of(files, **options):
    """The text of each file in the snapshot."""
    kept = captured(files, **options).snapshot.files
    return ["\n".join(line for passage in file.passages for line in passage.lines) for file in kept]


def leaks(made):
    def squeezed(text):
        """Escapes and line breaks must not hide a value from this test."""
        return re.sub(r"[\W_]+", "", text).lower()

    texts = {name: squeezed(text) for name, text in exports(made).items()}
    forms = {kind: (private, json.dumps(private)) for kind, (_, private) in PLANTED.items()}
    return [
        (name, kind) for name, text in texts.items() for kind in forms if any(squeezed(f) in text for f in forms[kind])
    ]


def test_enough_kinds_are_planted():
    assert len(PLANTED) >= 40


@pytest.mark.parametrize("source", SOURCES)
def test_nothing_planted_reaches_any_export(source):
    made = captured(SOURCES[source])
    assert made.snapshot.files and "masked-" in made.text()
    assert leaks(made) == []


def test_nothing_planted_in_live_readings_reaches_any_export():
    address = f"http://{value('domain')}:8000"
    failed = [LiveModel(f"m{number}", "1", "UNAVAILABLE", line) for number, line in enumerate(LINES)]
    (server,) = serving(4, {"address": address, "runtime": "triton", "problems": LINES}, beside=failed)()
    (gpus,) = machine({"processes": (GpuProcess(7, f"python /home/{value('home folder')}/a.py", 2**34),)}, seconds=4)()
    host = value("host label")
    readings = [replace(each, host=host, gpus=(replace(each.gpus[0], uuid=f"GPU-{UUID}"),)) for each in gpus.readings]
    assert leaks(captured({}, server, Window(readings))) == []


@pytest.mark.parametrize("shape", LEAKY)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_nothing_private_in_a_real_shape_reaches_the_snapshot(shape, encoding):
    text = f"vllm serve a/b\n\n{LEAKY[shape]}\n"
    made = captured({"paste": text.replace("\n", "\r\n").encode(encoding) if encoding == "utf-16" else text})
    assert "masked-" in made.text()
    assert re.findall(r"(?i).{0,30}(?:zq|10[.-]?77).{0,30}", made.text()) == []


@pytest.mark.parametrize("shape", [name for name, text in LEAKY.items() if "\n" in text and "table" not in name])
def test_spaces_at_the_ends_of_lines_hide_nothing(shape):
    assert re.findall(r"(?i).{0,30}(?:zq|10[.-]?77).{0,30}", masked(LEAKY[shape].replace("\n", "  \n") + "  \n")) == []


@pytest.mark.parametrize("shape", ORDINARY_WORDS)
def test_a_private_value_made_of_public_words_stays_out(shape):
    files, private = ORDINARY_WORDS[shape]
    for name, text in exports(captured(files | {"run.sh": "vllm serve Qwen/Qwen3-8B"})).items():
        assert [each for each in private if re.search(rf"(?<![\w-]){re.escape(each)}(?![\w-])", text)] == [], name


@pytest.mark.parametrize("shape", SECRETS)
def test_a_secret_is_hidden_in_every_output(shape, tmp_path):
    text = SECRETS[shape]
    assert "zq" not in safe(text) and safe(safe(text)) == safe(text)
    assert "zq" not in masked(text) + masked(text, Redactor(secrets_only=True))
    _, answer = call_json("check", write(tmp_path, {"run.sh": f"vllm serve a/b --seed 1 # {text}\n"}))
    assert answer["deployments"] and "zq" not in json.dumps(answer).replace(str(tmp_path), "")


@pytest.mark.parametrize("form", [[], ["--json"], ["--format", "github"]])
def test_the_value_that_restricts_tritons_api_is_not_printed(form, tmp_path):
    launch = "tritonserver --model-repository=/m --grpc-restricted-protocol=health:ops=zqa --http-port 8001"
    printed = call("check", write(tmp_path, {"run.sh": launch}), *form).stdout
    assert "zqa" not in printed and ("health:ops=***" in printed or form != ["--json"])


def test_the_command_spells_out_only_names(tmp_path):
    script = "# login otter-lamp-2209\nLICENCE=heron-drum-6630 vllm serve /srv/ottoline --download-dir /a/q8Zr2Lx7Vb4"
    folder = write(tmp_path / "in", {"run.sh": script})
    for form in ([], ["--json"]):
        printed = call("share", folder, "-o", tmp_path / "a.md", *form).stdout
        assert "ottoline" in printed and not re.search("otter|heron|q8Zr", printed)


@pytest.mark.parametrize(
    "text",
    ["#new-token: 2163, #cached-token: 41", "--secret id=hf", "TASK=generate max_tokens=5 eos_token='</s>' PWD=/srv"],
)
def test_the_terminal_shows_what_is_no_secret(text):
    assert safe(text) == text


def test_a_prompt_that_is_cut_short_does_not_swallow_the_log():
    error = "\nERROR 01-02 10:00:00 [core.py:1] KeyError: 'a'"
    assert masked(f"INFO prompt: 'the memo of{error}") == f"INFO prompt: 'masked-text-1{error}"


def test_a_prompt_stays_out_when_its_label_is_not_among_the_lines_that_are_kept():
    prompt = "".join(f"Then restart the server and check the memory, part {number}\n" for number in range(300))
    log = f'INFO 01-02 10:00:00 [a.py:1] vLLM API server version 0.10.2\nPrompt: "{prompt}"\n'
    assert "restart" not in captured({"server.log": log}).text()


def test_a_quote_of_a_prompt_or_of_half_a_name_shows_neither():
    redactor = Redactor()
    masked("INFO dgx-tangerine prompt: 'Please restart the server and check the memory'", redactor)
    sentence = "On dgx-tange… the output repeats “the server and check”."
    assert redactor.mask(sentence, SENTENCE) == "On … the output repeats “masked-text-1”."


def test_a_quoted_comment_has_the_placeholder_that_it_has_in_its_file():
    redactor = Redactor()
    assert masked("# KV cache\n# for the legal team", redactor) == "# masked-comment-1\n# masked-comment-2"
    assert redactor.mask("The KV cache: # for the legal team", SENTENCE) == "The KV cache: # masked-comment-2"


@pytest.mark.parametrize("name", PUBLIC)
def test_what_is_public_reads_as_written(name):
    assert kept_of({name: PUBLIC[name]}) == [PUBLIC[name]]


def test_the_text_for_a_maintainer_has_the_command_the_versions_and_the_error():
    launch = "vllm serve /srv/acme-chat --tensor-parallel-size 2 --kv-cache-dtype fp8 --max-model-len 30001"
    files = {"run.sh": f"# For vLLM 0.10.2 at Acme\n{launch}\n", "a.log": PUBLIC["traceback.log"]}
    text = exports(captured(files))["md"]
    assert launch.replace("acme-chat", "masked-name-1") in text and "vLLM 0.10.2" in text and "Acme" not in text
    assert PUBLIC["traceback.log"].splitlines()[-1] in text


def test_a_private_frame_keeps_neither_its_path_nor_its_code():
    log = 'Traceback (most recent call last):\n  File "/srv/billing/app.py", line 4, in main\n    charge(user, 100)\n'
    assert kept_of({"a.log": log + "KeyError: 'a'"})[0].splitlines()[1:3] == [
        '  File "/srv/masked-name-1/app.py", line 4, in main',
        "    masked-comment-1",
    ]


def test_a_figure_in_a_variable_stays_and_the_script_still_reads():
    script = 'ACME_LEN=30001\nACME_PIN=4821\nvllm serve Qwen/Qwen3-8B --max-model-len "$ACME_LEN"\n'
    made = captured({"run.sh": script})
    assert made.snapshot.files[0].passages[0].lines[:2] == ["masked_value_1=30001", "masked_value_2=masked-value-3"]
    assert made.report.deployments[0].engines[0].facts.count(Key.MAX_SEQ_LEN) == 30001


def test_a_misspelt_flag_keeps_its_spelling():
    launch = "vllm serve Qwen/Qwen3-8B --tensor-paralel-size 2 --max-model-length 4096"
    assert kept_of({"run.sh": launch + " --acme-tenant 7"}) == [launch + " --masked-value-1 masked-value-2"]


def test_a_private_model_keeps_its_public_base():
    made = captured({"run.sh": "vllm serve /m/acme-llama-3.1-8b-claims-awq --max-model-len 4096"})
    assert made.snapshot.files[0].passages[0].lines[0].split()[2] == "/m/Llama-3.1-8B-awq-masked-name-1"
    assert made.report.deployments[0].engines[0].kv.bytes_per_token == 131_072


def test_a_comment_still_silences_its_rule():
    comment = "# servescope: ignore fraction-out-of-range because Ottoline said so\n"
    made = captured({"run.sh": comment + "vllm serve a/b --gpu-memory-utilization 95"})
    assert [finding.silenced for finding in made.report.findings] == ["masked-comment-1"]


def test_a_value_has_one_placeholder_with_its_key_or_without():
    log = "ValueError: The model 'support' at 10.1.2.3 does not support 10.1.2.30"
    assert kept_of({"a.log": log, "a.sh": "vllm serve a/b --served-model-name support --host 10.1.2.3"}) == [
        "ValueError: The model 'masked-name-1' at masked-ip-1 does not support masked-ip-2",
        "vllm serve a/b --served-model-name masked-name-1 --host masked-ip-1",
    ]


@pytest.mark.parametrize("source", ["log", "script", "compose", "manifest", "python", "config.pbtxt", "engine config"])
def test_masking_twice_changes_nothing(source):
    first = captured(SOURCES[source])
    assert captured({"snapshot.json": first.text()}).snapshot.files == first.snapshot.files


@pytest.mark.parametrize(
    "alphabet",
    [string.ascii_letters + string.digits, string.hexdigits[:16], string.ascii_uppercase + string.digits + "-_"],
)
@pytest.mark.parametrize("form", ["ValueError: bad {}", "A={}", "{}: 1", "ValueError: a_{}", "vllm serve Qwen/{}"])
def test_a_random_key_is_not_taken_for_a_name_made_of_public_parts(alphabet, form):
    draw = random.Random(alphabet)
    keys = ["".join(draw.choices(alphabet, k=draw.randint(12, 24))) for _ in range(2000)]
    text = masked(
        "\n\n".join(map(form.format, keys)),
        layout=TextContext(LineKind.ERROR if "Error" in form else LineKind.SETTINGS),
    )
    assert [key for key in keys if key in text] == []


def test_a_kept_value_goes_through_and_takes_nothing_along():
    script = "# ask acme, --api-key otter-lamp-2209\nvllm serve acme/chat-7 --served-model-name acme-chat"
    assert kept_of({"a.sh": script}, kept=["ACME/chat-7", "ask acme, --api-key otter-lamp-2209"]) == [
        "# ask acme, --api-key masked-secret-1\nvllm serve acme/chat-7 --served-model-name masked-name-1"
    ]


def test_an_added_word_is_masked_though_it_is_public_or_kept():
    redactor = Redactor(["blue heron", "Qwen"], kept=["qwen"])
    assert masked("ValueError: Blue_Heron QWEN", redactor) == "ValueError: masked-value-1 masked-word-1"


def test_an_added_word_takes_the_digits_after_it_along():
    assert masked("ValueError: Qwen3-8B", Redactor(["qwen"])) == "ValueError: masked-word-1-8B"


def test_every_key_in_a_list_of_yaml_is_hidden():
    args = "args:\n- --api-key\n- {}\n- {}\n- --port\n- '80'\nimage: a\n"
    assert safe(args.format("zqa", "zqb")) == args.format("***", "***")


def test_a_masked_list_of_keys_keeps_its_brackets():
    assert safe("{'api_key': ['masked-secret-1']}") == "{'api_key': ['masked-secret-1']}"


def test_a_variable_that_holds_a_key_is_in_no_patch_and_no_comparison(tmp_path):
    script = "K={}; vllm serve Qwen/Qwen3-8B --api-key $K --gpu-memory-utilization 95\n"
    write(tmp_path, {"a.sh": script.format("zqa"), "b.sh": script.format("zqb")})
    printed = call("check", "a.sh", "--json", cwd=tmp_path).stdout + call("diff", "a.sh", "b.sh", cwd=tmp_path).stdout
    assert "fraction-out-of-range" in printed and "zq" not in printed


def test_without_redaction_secrets_are_still_masked():
    text = "# for ottoline\nserve /home/ottoline --api-key otter-lamp-2209\nsent otter-lamp-2209"
    assert masked(text, Redactor(secrets_only=True)) == text.replace("otter-lamp-2209", "masked-secret-1")


def test_a_secret_of_a_manifest_is_masked_and_a_config_map_is_not():
    text = "kind: Secret\ndata:\n  a: c2VzYW1lNzc=\n  b: |\n    ZnVydGhlcjk5\n---\nkind: ConfigMap\ndata:\n  TP: '2'\n"
    assert re.sub(r"masked-secret-\d", "*", masked(text)) == re.sub("c2VzYW1lNzc=|ZnVydGhlcjk5", "*", text)


@given(
    st.lists(st.sampled_from([*LINES, "\n", '"', "'", "\\", " ", "[", "prompt: '"]) | st.text(max_size=4), max_size=8),
    st.sampled_from([None, *LineKind]),
)
def test_lines_keep_their_numbers(pieces, kind):
    text = "".join(pieces)
    assert masked(text, layout=TextContext(kind)).count("\n") == text.count("\n")


def test_every_word_of_our_own_is_in_the_tables():
    """After adding a word to a message, run `python -m tools.vocabulary`."""
    assert {name: words - table(name) for name, words in own_tables().items()} == {
        "own_words": set(),
        "own_names": set(),
    }
