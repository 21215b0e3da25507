"""Questions about one engine's settings. Each answer is the fact or setting that shows it, or None."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import Self, TypeVar

from inspectors.diagnosis.subject import Subject
from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Quoted, Setting
from inspectors.facts.topics.lora import Adapter, LoraKey
from inspectors.facts.vocabulary import AnyKey
from inspectors.readers.models.known_models import named_in

Item = Fact | Setting | Quoted
SameItem = TypeVar("SameItem", bound=Item)

MAX_DIGITS = 19


def text_of(item: Item) -> str:
    """A whole number comes without its unit and separators."""
    if not isinstance(item, Fact):
        return item.text
    return str(item.value) if isinstance(item.value, int) else str(item)


def whole(item: Item | None) -> int | None:
    text = text_of(item) if item else ""
    digits = text.removeprefix("-")
    return int(text) if digits.isdecimal() and len(digits) <= MAX_DIGITS else None


def above(item: SameItem | None, limit: Item | int | None) -> SameItem | None:
    """`item`, if both are known and it is the larger."""
    value, bound = whole(item), limit if isinstance(limit, int) else whole(limit)
    return item if value is not None and bound is not None and value > bound else None


def among(item: SameItem | None, words: str) -> SameItem | None:
    """`item`, if it is one of the space-separated `words`, in any case."""
    return item if item and text_of(item).lower() in words.split() else None


def outside(item: SameItem | None, words: str) -> SameItem | None:
    return None if among(item, words) else item


def is_off(item: SameItem | None) -> SameItem | None:
    return among(item, "false 0 null none disable [] {}")


def is_on(item: SameItem | None) -> SameItem | None:
    return item if item and text_of(item) and not is_off(item) else None


def editable(item: Item | None) -> Fact | Setting | None:
    """`item`, if it stands in one of the user's own files, and not in a log."""
    if isinstance(item, Setting):
        return item if item.origin.standing is Standing.CONFIGURED else None
    return item if isinstance(item, Fact) and item.standing is Standing.CONFIGURED else None


def same_folder(path: str, folder: str) -> bool:
    """Paths inside a container end as the folders at hand do."""
    return bool(name := PurePosixPath(folder).name) and PurePosixPath(path).name == name


class Setup:
    def __init__(self, deployment: Deployment, engine: Engine | None) -> None:
        self.deployment, self.engine = deployment, engine
        self.facts = engine.facts if engine else deployment.facts
        self.settings = engine.settings if engine else deployment.settings

    @classmethod
    def of(cls, subject: Subject) -> Self:
        return cls(subject.deployment, subject.engine)

    def fact(self, key: AnyKey) -> Fact | None:
        """The fact, unless its value is unknown or only assumed from a name."""
        fact = self.facts.get(key)
        return fact if fact and fact.value is not None and fact.standing is not Standing.ASSUMED else None

    def on(self, key: AnyKey) -> Fact | None:
        return is_on(self.facts.stated(key))

    def several(self, key: AnyKey) -> Fact | None:
        return above(self.facts.stated(key), 1)

    def written(self, names: str) -> Setting | None:
        """From the launch, the log or the environment, unless it is a variable. Spaces separate the `names`."""
        found = self.settings.get(names, Origin.LAUNCH) or self.settings.get(names, Origin.LOGGED, Origin.ENVIRONMENT)
        return found if found and not found.unresolved else None

    def given(self, names: str) -> Setting | None:
        """A launch setting that is on."""
        return is_on(self.written(names))

    def lacks(self, names: str) -> Quoted | None:
        """The launch, if it is all at hand and has none of these settings on."""
        if Key.LLM_BACKEND in self.facts:
            return None
        launch = self.facts.get(Key.SETTINGS_FILE)
        found = self.settings.all(names, Origin.LAUNCH, Origin.LOGGED, Origin.ENVIRONMENT)
        if not launch and any(self.settings.all("config extra_llm_api_options", Origin.LAUNCH)):
            launch = self.facts.get(Key.OPTIONS_FILE)
        return Quoted("", launch.evidence) if launch and all(map(is_off, found)) else None

    def asked(self, names: str) -> Setting | None:
        """A request's field that is on, at any depth."""
        found = self.settings.all(" ".join(f"*.{name}" for name in names.split()), Origin.REQUEST)
        return next(filter(is_on, reversed(found)), None)

    def built(self, names: str) -> Setting | None:
        """From the engine's config, or else from the build command, if there is only one."""
        if found := self.settings.get(" ".join(f"*.{name}" for name in names.split()), Origin.ENGINE):
            return found
        found = self.settings.get(names, Origin.BUILD) if self.only_build else None
        return found if found and not found.unresolved else None

    def not_built(self, names: str) -> Item | None:
        """For what a build leaves out unless it is asked for."""
        if self.settings.all(" ".join(f"*.{name}" for name in names.split()), Origin.ENGINE, Origin.BUILD):
            return is_off(self.built(names))
        unseen = self.settings.all("build_config plugin_config", Origin.BUILD)
        return self.only_build if not unseen and not self.facts.get(Key.BACKEND, Standing.BUILT) else None

    @cached_property
    def only_build(self) -> Fact | None:
        builds = self.facts.all(Key.BUILD_COMMAND)
        return builds[0] if len(builds) == len(self.deployment.engines) == 1 else None

    @property
    def adapters(self) -> list[Adapter]:
        """The LoRA adapters that may be loaded."""
        return self.deployment.records_of(Adapter) if self.facts.flag(LoraKey.ON) else []

    def sizes_of(self, model: Item | None, key: Key, name: str) -> Iterator[Quoted]:
        """A figure of the model at some path: from its config.json, where it is `name`, or else by its name."""
        if not model:
            return
        for setting in self.deployment.settings.all(f"*.{name}", Origin.MODEL):
            if same_folder(text_of(model), str(PurePosixPath(setting.evidence.source).parent)):
                yield Quoted(setting.text, setting.evidence)
        for known in named_in(text_of(model))[-1:]:
            if size := Facts(known.shape_facts(model.evidence)).count(key):
                yield Quoted(str(size), model.evidence)
