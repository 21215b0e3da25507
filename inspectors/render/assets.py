"""Where the dashboard's files are. A wheel carries them inside the package, and in a checkout they lie beside it."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
UI = _PACKAGE / "_ui" if (_PACKAGE / "_ui").is_dir() else _PACKAGE.parent
ASSETS = UI / "assets"
