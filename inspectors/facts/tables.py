"""The JSON tables that lie beside some modules."""

import json
from pathlib import Path
from typing import Any


def read_table(module_file: str, name: str) -> Any:
    return json.loads((Path(module_file).parent / name).read_text(encoding="utf-8"))
