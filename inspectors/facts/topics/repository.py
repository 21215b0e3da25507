"""A model repository as it lies on disk, and what keeps its models from loading."""

import re
from collections.abc import Mapping
from enum import auto
from typing import NamedTuple

from inspectors.facts.vocabulary import AnyNotice, SignEnum

_VERSION = re.compile(r"0|[1-9]\d{0,17}")


class ModelFolder(NamedTuple):
    """One folder of a repository."""

    path: str
    entries: Mapping[str, int | None]
    """What it holds, by relative path: a size in bytes, or None for a folder."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def root(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def subfolders(self) -> list[str]:
        return [name for name, size in self.entries.items() if size is None and "/" not in name]

    @property
    def versions(self) -> list[int]:
        """Triton reads the digits that a name begins with, and passes over a name with a leading zero."""
        numbers = ((name, _VERSION.match(name)) for name in self.subfolders)
        return sorted(int(found[0]) for name, found in numbers if found and (name == "0" or name[0] != "0"))

    def files(self, folder: str) -> list[str]:
        """Those under one of its folders, without the hidden ones that only keep a folder in git."""
        names = (name for name, size in self.entries.items() if size is not None and name.startswith(f"{folder}/"))
        return [name.removeprefix(f"{folder}/") for name in names if "/." not in name and "__pycache__" not in name]


class ConfigSign(SignEnum):
    """A fault within one config.pbtxt."""

    NAME_NOT_FOLDER = auto()
    BACKEND_MISSPELT = auto()
    PLATFORM_UNKNOWN = auto()
    PLATFORM_AGAINST_BACKEND = auto()
    ENSEMBLE_PLATFORM = auto()
    TENSOR_INCOMPLETE = auto()
    DIMENSION_INVALID = auto()
    RESHAPE_INVALID = auto()
    SCALAR_UNBATCHED = auto()
    FORMAT_NEEDS_THREE = auto()
    BATCH_NEGATIVE = auto()
    PREFERRED_BATCH = auto()
    PRIORITY_LEVEL = auto()
    CACHE_UNSUPPORTED = auto()
    GPUS_IN_CPU_GROUP = auto()
    GROUP_NEEDS_GPU = auto()
    PROFILE_UNSUPPORTED = auto()
    WARM_UP_INCOMPLETE = auto()
    CPU_SWITCH_INVALID = auto()
    SCHEDULER_INVALID = auto()
    GROUP_KIND_REFUSED = auto()


class ServerSign(SignEnum):
    """The server's own flags and libraries."""

    BACKEND_OF_OTHER_RELEASE = auto()
    FLAGS_CONFLICT = auto()
    LOAD_REFUSED = auto()


class ConfigNotice(AnyNotice):
    PARAMETER_REPEATED = auto()


class LayoutSign(SignEnum):
    VERSION_NOT_PRESENT = auto()
    FILE_MISSING = auto()
    STRAY_FOLDER = auto()
    REPOSITORY_IS_MODEL = auto()


class EnsembleSign(SignEnum):
    FIELD_FORBIDDEN = auto()
    STEP_INCOMPLETE = auto()
    STEP_MISSING = auto()
    CONTAINS_ITSELF = auto()
    STEP_VERSION_ABSENT = auto()
    BATCH_ABOVE_STEP = auto()
    INPUT_UNUSED = auto()
    OUTPUT_UNWRITTEN = auto()
    TENSOR_UNUSED = auto()
    TENSOR_UNWRITTEN = auto()
    TENSOR_WRITTEN_TWICE = auto()
    LOOP = auto()
    INPUT_UNMAPPED = auto()
    TYPES_DIFFER = auto()
    SHAPES_DIFFER = auto()
    STREAMS_MIXED = auto()


class PythonNotice(AnyNotice):
    INSTANCE = auto()  # the Python backend runs this model


class PythonSign(SignEnum):
    """A model of the Python backend."""

    ENVIRONMENT_ABSENT = auto()
    API_TOO_NEW = auto()
