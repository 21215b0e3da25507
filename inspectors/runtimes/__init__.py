"""What each runtime's files, flags and log lines mean. Each folder here exposes one `RUNTIME`."""

import importlib
import pkgutil
from functools import cache

from inspectors.runtimes.defaults import USUAL, default_facts
from inspectors.runtimes.reading import Kind
from inspectors.runtimes.runtime import Runtime

DEFAULT_RUNTIME = "tensorrt-llm"
"""For a calculation that names none."""

UNKNOWN_RUNTIME = Runtime(
    id="",
    title="Unknown runtime",
    defaults=lambda facts: default_facts("usual", None, USUAL),
    wants={Kind.LAUNCH: "the launch command or the start-up log, which say what runtime this is"},
)


@cache
def runtime_ids() -> list[str]:
    """A folder is named after its runtime's id."""
    folders = (module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
    return sorted(folder.replace("_", "-") for folder in folders)


def llm_runtimes() -> list[str]:
    """Those that `kv`, `shard` and `plan` take."""
    return [name for name in runtime_ids() if get_runtime(name).serves_llm]


@cache
def get_runtime(name: str | None) -> Runtime:
    if not name:
        return UNKNOWN_RUNTIME
    runtime: Runtime = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").RUNTIME
    return runtime


@cache
def all_runtimes() -> dict[str, Runtime]:
    return {name: get_runtime(name) for name in runtime_ids()}
