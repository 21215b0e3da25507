import re

import pytest

from inspectors.diagnosis import edits
from inspectors.facts.fact import Evidence
from inspectors.facts.settings import Origin, Setting
from inspectors.patches.editing import changed_lines, changes_of, split_lines


def written(text, spelling, quote):
    line = text[: text.index(spelling)].count("\n") + 1
    return Setting(Origin.LAUNCH, spelling.lstrip("-"), spelling, "", Evidence("f", line, quote))


def apply(text, edit):
    lines = split_lines(text)
    return "".join(changed_lines(lines, changes_of([edit], lines)))


# Each is written with a flag that takes a value and one that takes none.
STYLES = {
    "line": "serve --len 9 --on --z 1\n",
    "attached": "serve --len=9 --on --z 1\n",
    "lines": "serve \\\n  --len 9 \\\n  --on \\\n  --z 1\n",
    "json": 'CMD ["serve", "--len", "9", "--on", "--z", "1"]\n',
    "yaml": '- --len\n- "9"\n- --on\n- --z=1\n',
}
WITHOUT_LEN = {
    "line": "serve --on --z 1\n",
    "attached": "serve --on --z 1\n",
    "lines": "serve \\\n  --on \\\n  --z 1\n",
    "json": 'CMD ["serve", "--on", "--z", "1"]\n',
    "yaml": "- --on\n- --z=1\n",
}
WITH_NEW = {
    "line": "serve --len 9 --new 5 --on --z 1\n",
    "attached": "serve --len=9 --new 5 --on --z 1\n",
    "lines": "serve \\\n  --len 9 \\\n  --new 5 \\\n  --on \\\n  --z 1\n",
    "json": 'CMD ["serve", "--len", "9", "--new", "5", "--on", "--z", "1"]\n',
    "yaml": '- --len\n- "9"\n- "--new"\n- "5"\n- --on\n- --z=1\n',
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("style", STYLES)
def test_a_flag_is_edited_in_the_style_of_its_file(style, newline):
    text = STYLES[style].replace("\n", newline)
    length, on = written(text, "--len", "--len=9" if style == "attached" else "--len 9"), written(text, "--on", "--on")
    assert apply(text, edits.change(length, 7)) == text.replace("9", "7")
    assert apply(text, edits.rename(length, "--size")) == text.replace("--len", "--size")
    assert apply(text, edits.remove(length)) == WITHOUT_LEN[style].replace("\n", newline)
    assert apply(text, edits.add([on], "--new", 5)) == WITH_NEW[style].replace("\n", newline)
    assert apply(text, edits.change(on, False)) == re.sub(r'(?m)^.{2}--on.*\n|"--on", |--on ', "", text)


def test_a_flag_joins_a_flow_list_as_items_of_its_own():
    text = "args: [--model, x]\n"
    edit = edits.add([written(text, "--model", "--model x")], "--port", 1)
    assert apply(text, edit) == 'args: ["--port", "1", --model, x]\n'


def test_removing_the_last_flag_takes_the_backslash_before_it():
    text = "serve \\\n  --a 1 \\\n  --z 1\necho done\n"
    assert apply(text, edits.remove(written(text, "--z", "--z 1"))) == "serve \\\n  --a 1\necho done\n"


@pytest.mark.parametrize(
    ("text", "changed", "removed", "added"),
    [
        ("a: 1\nsize: 9\n", "a: 1\nsize: 7\n", "a: 1\n", "a: 1\nnew: 5\nsize: 9\n"),
        ("LLM(size=9, a=1)\n", "LLM(size=7, a=1)\n", "LLM(a=1)\n", "LLM(new=5, size=9, a=1)\n"),
    ],
)
def test_an_entry_or_an_argument_is_edited(text, changed, removed, added):
    size = written(text, "size", "size 9")
    assert apply(text, edits.change(size, 7)) == changed
    assert apply(text, edits.remove(size)) == removed
    assert apply(text, edits.add([size], "--new", 5)) == added


def test_an_edit_that_does_not_match_gives_no_patch():
    assert changes_of([edits.change(written("--len 9", "--len", "--len 9"), 7)], ["other\n"]) == []


def test_the_same_flag_on_the_line_above_is_left_alone():
    second = Setting(Origin.LAUNCH, "on", "--on", True, Evidence("f", 2, "--on"))
    assert apply("serve a --on\nserve b --on\n", edits.remove(second)) == "serve a --on\nserve b\n"


def test_two_flags_are_added_above_one_item():
    lines = split_lines(STYLES["yaml"])
    beside = [written(STYLES["yaml"], "--on", "--on")]
    changes = changes_of([edits.add(beside, "--a"), edits.add(beside, "--b", 1)], lines)
    assert "".join(changed_lines(lines, changes)) == '- --len\n- "9"\n- "--a"\n- "--b"\n- "1"\n- --on\n- --z=1\n'


def test_a_flag_leaves_a_flow_list_without_quotes():
    text = "args: [--model, x, --len, '9', --on]\n"
    assert apply(text, edits.remove(written(text, "--len", "--len 9"))) == "args: [--model, x, --on]\n"
    assert apply(text, edits.remove(written(text, "--on", "--on"))) == "args: [--model, x, --len, '9']\n"
