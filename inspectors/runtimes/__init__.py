"""What each runtime's files, flags and log lines mean. Each folder here exposes one `RUNTIME`."""

import importlib
import pkgutil
from functools import cache

from inspectors.runtimes.runtime import Runtime


@cache
def all_runtimes() -> dict[str, Runtime]:
    """By id. The runtime-neutral readers come last, so that a runtime has the first claim on an input."""
    folders = (module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
    found: list[Runtime] = [importlib.import_module(f"{__name__}.{folder}").RUNTIME for folder in folders]
    return {runtime.id: runtime for runtime in sorted(found, key=lambda runtime: runtime.neutral)}


def get_runtime(name: str | None) -> Runtime:
    """The neutral runtime stands in for None."""
    return all_runtimes()[name or ""]
