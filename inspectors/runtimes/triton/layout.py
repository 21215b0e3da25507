"""What a repository's folders foretell.

People often hand over only the configs, and git drops empty folders. So something counts as missing only where it was
evidently put in the wrong place, or where the repository is evidently whole.
"""

import re
from collections.abc import Iterator

from inspectors.facts.deployment import Deployment
from inspectors.facts.fact import Evidence
from inspectors.facts.served import ServedModel
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.repository import ConfigSign, EnsembleSign, LayoutSign, ModelFolder
from inspectors.facts.units import listed
from inspectors.runtimes.spelling import closest_name
from inspectors.runtimes.topic import foretold

_MISNAMED_VERSION = re.compile(r"(?:v|version)[-_]?\d+|0\d+|latest", re.IGNORECASE)
_ENDINGS = {"plan": ("plan", "engine", "trt"), "pt": ("pt", "pth")}


class Repository:
    """The models at hand, each with its folder if that was handed over."""

    def __init__(self, deployment: Deployment) -> None:
        self._deployment = deployment
        self._folders = deployment.records_of(ModelFolder)
        by_config = {f"{folder.path}/config.pbtxt": folder for folder in self._folders}
        models = deployment.records_of(ServedModel)
        placed = [(by_config[model.evidence.source], model) for model in models if model.evidence.source in by_config]
        roots = {folder.root for folder, model in placed if folder.versions or folder.name == model.name}
        self._placed = [(folder, model) for folder, model in placed if folder.root in roots]
        self.models = {model.name: model for model in deployment.models if model.name}
        self.models |= {folder.name: model for folder, model in self._placed}

    def folder(self, name: str) -> ModelFolder | None:
        return next((folder for folder, _ in self._placed if folder.name == name), None)

    def loaded_versions(self, name: str) -> list[int]:
        """Empty when they are unknown."""
        folder = self.folder(name)
        return self.models[name].policy.chosen(folder.versions) if folder else []

    def _is_whole(self, but: ModelFolder) -> bool:
        """Every other model has a version folder, with the model's file or as an empty folder that came through."""
        others = [(folder, model) for folder, model in self._placed if folder.root == but.root and folder is not but]
        kept = [folder for folder, _ in others if any(not folder.files(str(version)) for version in folder.versions)]
        files = [_has_file(folder, model) for folder, model in others if model.filename]
        return all(folder.versions for folder, _ in others) and bool(kept or (files and all(files)))

    def faults(self) -> Iterator[Symptom]:
        loaded = self._loaded()
        for folder, model in self._placed:
            if loaded is None or folder.name in loaded:
                yield from self._name(folder, model)
                yield from self._versions(folder, model)
                yield from self._steps(folder, model)
        for ensemble in self._deployment.models:
            yield from self._step_versions(ensemble)
        roots = {folder.root for folder, _ in self._placed} if loaded is None else ()
        for folder in self._folders:
            # Notebooks leave theirs where they are. The other kinds come from packing a copy up.
            if folder.root in roots and folder.name == ".ipynb_checkpoints":
                yield foretold(LayoutSign.STRAY_FOLDER, _listing(folder), folder=folder.name)
        yield from self._path()

    def _loaded(self) -> set[str] | None:
        """With explicit model control: the models that are named, and their steps."""
        settings = self._deployment.settings
        mode = settings.get("model_control_mode", Origin.LAUNCH)
        names = {setting.text for setting in settings.all("load_model", Origin.LAUNCH)}
        if not mode or mode.text.lower() != "explicit" or "*" in names or not names:
            return None
        return names | {step.model for name in names & self.models.keys() for step in self.models[name].steps}

    def _name(self, folder: ModelFolder, model: ServedModel) -> Iterator[Symptom]:
        if model.name and model.name != folder.name and "$" not in model.name:
            yield foretold(ConfigSign.NAME_NOT_FOLDER, model.evidence, model=folder.name, written=model.name)

    def _versions(self, folder: ModelFolder, model: ServedModel) -> Iterator[Symptom]:
        name, wanted = folder.name, model.filename
        if not folder.versions:
            misnamed = next(filter(_MISNAMED_VERSION.fullmatch, folder.subfolders), None)
            if misnamed:
                yield foretold(Sign.NO_MODEL_VERSION, _listing(folder), model=name, misnamed=misnamed)
            elif wanted in folder.entries:
                yield foretold(Sign.NO_MODEL_VERSION, _listing(folder), model=name, beside=wanted or "")
            elif (model.steps or model.serves_llm) and self._is_whole(but=folder):
                yield foretold(Sign.NO_MODEL_VERSION, _listing(folder), model=name)
        elif not (chosen := model.policy.chosen(folder.versions)) and model.policy.specific:
            details = {"asked": str(model.policy.specific[0]), "present": listed([*map(str, folder.versions[:8])])}
            yield foretold(
                LayoutSign.VERSION_NOT_PRESENT, model.policy.evidence or model.evidence, model=name, **details
            )
        elif wanted and "$" not in wanted:
            yield from self._files(folder, wanted, chosen)

    def _files(self, folder: ModelFolder, wanted: str, versions: list[int]) -> Iterator[Symptom]:
        ending = wanted.rpartition(".")[2]
        for version in (each for each in versions if f"{each}/{wanted}" not in folder.entries):
            alike = [
                name
                for name in folder.files(str(version))
                if name.rpartition(".")[2] in _ENDINGS.get(ending, (ending,))
            ]
            elsewhere = [name for name in folder.entries if name.rpartition("/")[2] == wanted]
            if found := [f"{version}/{name}" for name in alike] or elsewhere:
                details = {"wanted": f"{version}/{wanted}", "found": found[0]}
                yield foretold(LayoutSign.FILE_MISSING, _listing(folder), model=folder.name, **details)

    def _steps(self, folder: ModelFolder, ensemble: ServedModel) -> Iterator[Symptom]:
        """A step's model may only have been left out, unless a model that nothing uses has all its tensors."""
        present = {other.name for other in self._folders} | {model.name for model in self.models.values()}
        used = {step.model for model in self.models.values() for step in model.steps}
        for step in (step for step in ensemble.steps if step.model not in present and "$" not in step.model):
            takes, gives = {link.tensor for link in step.inputs}, {link.tensor for link in step.outputs}
            unused = [
                name
                for name, model in self.models.items()
                if name not in used and not model.steps and takes <= {*model.inputs} and gives <= {*model.outputs}
            ]
            if unused:
                # The same tensors do not make it the same model: only a slip of the name is safe to mend.
                meant = closest_name(step.model, unused, 0.85)
                details = {"meant": meant} if meant else {"unused": unused[0]}
                yield foretold(EnsembleSign.STEP_MISSING, step.evidence, model=folder.name, step=step.model, **details)

    def _step_versions(self, ensemble: ServedModel) -> Iterator[Symptom]:
        for step in ensemble.steps:
            versions = self.loaded_versions(step.model)
            if step.version not in (None, -1, *versions) and (versions or not step.version_evidence):
                details = {"step": step.model, "asked": str(step.version)}
                details |= {"present": listed([*map(str, versions[:8])])} if versions else {}
                details |= {} if step.version_evidence else {"omitted": "model_version"}
                evidence = step.version_evidence or step.evidence
                yield foretold(EnsembleSign.STEP_VERSION_ABSENT, evidence, model=ensemble.name or "", **details)

    def _path(self) -> Iterator[Symptom]:
        """The launch names a model's own folder, as it lies at hand."""
        for setting in self._deployment.settings.all("model_repository model_store model_repo", Origin.LAUNCH):
            for folder, _ in self._placed:
                tail = "/".join(folder.path.split("/")[-2:])
                if "/" in tail and folder.versions and f"/{setting.text.rstrip('/')}".endswith(f"/{tail}"):
                    yield foretold(LayoutSign.REPOSITORY_IS_MODEL, setting.evidence, folder=folder.name)


def _has_file(folder: ModelFolder, model: ServedModel) -> bool:
    return any(f"{version}/{model.filename}" in folder.entries for version in folder.versions)


def _listing(folder: ModelFolder) -> Evidence:
    names = [name + "/" * (size is None) for name, size in sorted(folder.entries.items())[:12]]
    return Evidence(folder.path, None, f"holds {', '.join(names) or 'nothing'}")
