"""A colour means the same on every page and in every export, and works on light and dark."""

from inspectors.facts.live.health import Use

KV = "#14a094"
KV_IDLE = "#a9ded8"
ON_LIGHT = "#1b2330"
WEIGHTS = "#7b68d9"
PROCESS = ("#3b82d6", "#79aee8")
OVERHEAD = "#8793a6"
FREE = "rgba(135, 147, 166, 0.25)"
ON_FREE = "#7d899c"  # Plotly would choose a text colour as if FREE were opaque
WASTE = "#e09a2b"  # copies, and time spent waiting
ERROR = "#e0524d"
OK = "#2f9e5b"
SERIES = ("#3b82d6", "#b565c9", "#8793a6", "#5bb8d4", "#a08650", "#d67ba8", "#6572d9", "#8aa83f")
LEVELS = {"error": ERROR, "warning": "#d98e17", "info": PROCESS[0], "ok": OK, "unknown": OVERHEAD}
USE_COLOURS = {
    Use.WEIGHTS: WEIGHTS,
    Use.KV_USED: KV,
    Use.KV_IDLE: KV_IDLE,
    Use.KV: KV,
    Use.RUNTIME: PROCESS[1],
    Use.SERVER: PROCESS[0],
    Use.PROCESS: WASTE,
    Use.UNKNOWN: SERIES[4],
    Use.DRIVER: OVERHEAD,
    Use.FREE: FREE,
}
