"""Reads the YAML rules that a team keeps in folders of its own."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from pathlib import Path

import msgspec
import yaml

from inspectors.diagnosis.rule import Rule, Stage, Wording
from inspectors.diagnosis.yaml_cases import yaml_rule
from inspectors.diagnosis.yaml_rules import Case, RuleFile, check_rule_file, read_rule_file
from inspectors.facts.errors import InputError
from inspectors.facts.finding import Certainty, Severity
from inspectors.facts.safe_text import safe, shorten
from inspectors.facts.units import KIB

TEAM_TOPIC = "team"
MAX_RULE_BYTES = 256 * KIB

_CHOICES = {"severity": Severity, "certainty": Certainty, "fails_at": Stage}
_ID = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


def read_team_rules(folders: Iterable[str], built_in: Collection[str]) -> dict[str, Rule]:
    """Raises InputError, with every file that is wrong: a check without one of its rules could pass by mistake."""
    paths = list(dict.fromkeys(path for folder in folders for path in _rule_files(Path(folder))))
    known = {*built_in, *(path.stem for path in paths)}
    rules: dict[str, Rule] = {}
    faults = []
    for path in paths:
        try:
            if path.stem in built_in or path.stem in rules:
                raise InputError(f"there is already a rule {path.stem}; give the file another name")
            rules[path.stem] = _read(path, known)
        except OSError as error:
            faults.append(f"{path}: {(error.strerror or 'it cannot be read').lower()}")
        except (InputError, msgspec.DecodeError, ValueError, RecursionError) as error:
            faults.append(f"{path}: {_explained(error)}")
    if faults:
        raise InputError("\n".join(map(safe, faults)))
    return rules


def _explained(error: Exception) -> str:
    """The libraries' words, with what they leave out."""
    text = " ".join(str(error).replace(' in "<byte string>",', " at").split())
    text = re.sub(r"\$\.cases\[(\d+)\]", lambda found: f"case {int(found[1]) + 1}", text)
    if isinstance(error.__context__, yaml.YAMLError):
        text += ". A text that holds a colon, or begins with a brace, needs quotes"
    elif unknown := re.search(r"unknown field `(\w+)`", text):
        fields = {name for kind in (RuleFile, Case, Wording) for name in kind.__struct_encode_fields__}
        text += "".join(f"; did you mean {name}?" for name in get_close_matches(unknown[1], fields, 1))
    elif choices := next((kind for name, kind in _CHOICES.items() if text.endswith(f".{name}`")), None):
        text += f"; write one of {', '.join(choices)}"
    return shorten(text, 400)


def _rule_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder}: --rules takes a folder, and there is no such folder")
    # A mounted ConfigMap keeps a second copy of each file in a hidden folder.
    paths = [path for path in sorted(folder.rglob("*")) if path.suffix in (".yaml", ".yml")]
    paths = [path for path in paths if not any(part.startswith(".") for part in path.relative_to(folder).parts)]
    if not paths:
        raise InputError(f"{folder}: the folder has no .yaml or .yml file")
    return paths


def _read(path: Path, known: Collection[str]) -> Rule:
    if not _ID.fullmatch(path.stem):
        raise InputError("the file's name is the rule's id, and takes lower-case letters, digits and hyphens")
    if path.stat().st_size > MAX_RULE_BYTES or not path.is_file():
        raise InputError(f"a rule is a plain file of at most {MAX_RULE_BYTES // KIB} KiB")
    written = read_rule_file(path)
    check_rule_file(written)
    if unknown := [name for name in written.supersedes if name not in known]:
        raise InputError(f"it supersedes {unknown[0]}, and there is no such rule")
    return yaml_rule(path.stem, TEAM_TOPIC, written)
