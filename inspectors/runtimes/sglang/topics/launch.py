"""SGLang: launch settings."""

from inspectors.runtimes.options_files import flags_win, options_reader
from inspectors.runtimes.sglang.commands import FLAGS
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

_SIGNATURES = (
    Signature("launch_server.py: error: "),
    Signature("sglang serve: error: "),
)

TOPIC = Topic(
    _SIGNATURES,
    derive=flags_win,
    read_text=options_reader("sglang", FLAGS),
)
