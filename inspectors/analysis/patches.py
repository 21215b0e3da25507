"""A rule's edit as a unified diff of the user's own file."""

import difflib
import re

from inspectors.facts.safe_text import safe
from inspectors.rules.rule import Edit


def make_patch(edit: Edit, original: bytes | None) -> str | None:
    """None when the patch would not apply, or would have to quote a secret."""
    try:
        old = re.findall(r"[^\n]*\n|[^\n]+", (original or b"").decode())
    except UnicodeDecodeError:
        return None
    if not edit.at.line or edit.at.line > len(old):
        return None
    new = list(old)
    new[edit.at.line - 1] = re.sub(edit.pattern, edit.replacement, old[edit.at.line - 1], count=1)
    for context in (3, 0):
        lines = difflib.unified_diff(old, new, edit.at.source, edit.at.source, n=context)
        patch = "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
        if safe(patch) == patch.replace("\r\n", "\n"):
            return patch or None
    return None
