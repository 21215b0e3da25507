"""Results that all tabs share for a short time, so that more tabs cause no more work."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")

MAX_RESULTS = 64


@dataclass
class _CachedResult:
    value: Any = None
    computed_at: float = 0.0
    lock: threading.Lock = field(default_factory=threading.Lock)


_results: OrderedDict[Hashable, _CachedResult] = OrderedDict()
_lock = threading.Lock()


def cached(key: Hashable, seconds: float, compute: Callable[[], T]) -> T:
    """Streamlit's caches would hash the key's contents. Here a key holds whole sources, which count by identity."""
    with _lock:
        result = _results.setdefault(key, _CachedResult())
        _results.move_to_end(key)
        if len(_results) > MAX_RESULTS:
            _results.popitem(last=False)
    with result.lock:
        if result.value is None or time.monotonic() - result.computed_at >= seconds:
            result.value = compute()
            result.computed_at = time.monotonic()
        value: T = result.value
        return value
