"""A Triton model repository: its models, their folders, and the folders that Triton mistakes for models.

People often hand over only the configs, and git drops empty folders. So a rule counts something as missing only where
it was evidently put in the wrong place, or where the repository is evidently whole.
"""

import re
from collections.abc import Sequence

from inspectors.diagnosis.rule import Subject
from inspectors.diagnosis.symptoms.repository import CONFIG_MISSING, NO_BACKEND, NO_MODEL_VERSION, TENSOR_NOT_IN_STEP
from inspectors.facts.fact import Evidence
from inspectors.facts.served import ServedModel
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.repository import ModelFolder
from inspectors.facts.units import listed

STRAY_NAME = re.compile(r"\.\w+|__\w+|lost\+found")
VERSION_NAME = re.compile(r"\d+")
REPOSITORY_NAME = re.compile(r"(?!__)[\w-]*(?:repo|repository|models)")


class Repository:
    """The models at hand, each with its folder if that was handed over."""

    def __init__(self, subject: Subject) -> None:
        self._settings = subject.settings
        self.folders = subject.records(ModelFolder)
        by_config = {f"{folder.path}/config.pbtxt": folder for folder in self.folders}
        models = subject.records(ServedModel)
        placed = [(by_config[model.evidence.source], model) for model in models if model.evidence.source in by_config]
        self.roots = {folder.root for folder, model in placed if folder.versions or folder.name == model.name}
        self.placed = [(folder, model) for folder, model in placed if folder.root in self.roots]
        self.models = {model.name: model for model in subject.deployment.models if model.name}
        self.models |= {folder.name: model for folder, model in self.placed}

    def loaded_versions(self, name: str) -> list[int]:
        """Empty when they are unknown."""
        folder = next((folder for folder, _ in self.placed if folder.name == name), None)
        return self.models[name].policy.chosen(folder.versions) if folder else []

    def named_models(self) -> set[str] | None:
        """With explicit model control: the models that are named, and their steps. None when all are loaded."""
        mode = self._settings.get("model_control_mode", Origin.LAUNCH)
        names = {setting.text for setting in self._settings.all("load_model", Origin.LAUNCH)}
        if not mode or mode.text.lower() != "explicit" or "*" in names or not names:
            return None
        return names | {step.model for name in names & self.models.keys() for step in self.models[name].steps}

    def models_to_load(self) -> list[tuple[ModelFolder, ServedModel]]:
        named = self.named_models()
        return [(folder, model) for folder, model in self.placed if named is None or folder.name in named]


def folder_listing(folder: ModelFolder) -> Evidence:
    names = [f"{name}/" if size is None else name for name, size in sorted(folder.entries.items())[:12]]
    return Evidence(folder.path, None, f"holds {', '.join(names) or 'nothing'}")


def listed_versions(versions: Sequence[int]) -> str:
    return listed([str(version) for version in versions[:8]])


def folders_taken_for_models(subject: Subject, name: re.Pattern[str]) -> list[Symptom]:
    """Triton's complaints about a supposed model whose name shows it to be some other folder."""
    complaints = subject.symptoms(NO_MODEL_VERSION, NO_BACKEND, CONFIG_MISSING)
    return [line for line in complaints if name.fullmatch(line.details.get("model", ""))]


def about_real_models(lines: Sequence[Symptom]) -> list[Symptom]:
    """Leaves out the lines that `folders_taken_for_models` finds."""
    names = (STRAY_NAME, VERSION_NAME, REPOSITORY_NAME)
    return [line for line in lines if not any(name.fullmatch(line.details.get("model", "")) for name in names)]


def complaints_about_unread_steps(subject: Subject) -> list[Symptom]:
    """Triton goes on with an empty config for a model whose own did not parse, so an ensemble misses its tensors."""
    failures = subject.symptoms(Sign.FOLLOW_ON)
    unread = {line.details.get("model") for line in failures if "text proto" in line.evidence.text}
    return [line for line in subject.symptoms(TENSOR_NOT_IN_STEP) if line.details.get("step", "") in unread]


def stops_at_placeholder(parse_error: Symptom) -> bool:
    """Whether Triton's parser gave up at the dollar sign of a template's placeholder."""
    return parse_error.details["problem"].rstrip('"').endswith("$")
