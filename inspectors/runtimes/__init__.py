"""What each runtime's files, flags and log lines mean. Each folder here exposes one `RUNTIME`."""

import importlib
import pkgutil
from functools import cache

from inspectors.runtimes.runtime import Runtime

DEFAULT_RUNTIME = "tensorrt-llm"
"""For a calculation that names none."""
_NEUTRAL = "common"


@cache
def runtime_ids() -> list[str]:
    """A folder is named after its runtime's id."""
    folders = (module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
    return sorted(folder.replace("_", "-") for folder in folders if folder != _NEUTRAL)


def llm_runtimes() -> list[str]:
    """Those that `kv`, `shard` and `plan` take."""
    return [name for name in runtime_ids() if get_runtime(name).serves_llm]


@cache
def get_runtime(name: str | None) -> Runtime:
    """The neutral runtime stands in for None."""
    runtime: Runtime = importlib.import_module(f"{__name__}.{(name or _NEUTRAL).replace('-', '_')}").RUNTIME
    return runtime


@cache
def all_runtimes() -> dict[str, Runtime]:
    """By id. The runtime-neutral readers come last, so that a runtime has the first claim on an input."""
    return {name: get_runtime(name) for name in (*runtime_ids(), "")}
