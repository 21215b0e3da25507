"""`share` against `check` on logs in which every request has a prompt of its own.

Run it as `python -m benchmarks.share`. The logs are made up. The commands take turns, and each time is the least of
three, in CPU seconds. `share` writes the Markdown and the snapshot.
"""

import json
import random
import resource
import string
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.logs import ROUNDS, SERVESCOPE

MAX_AGAINST_CHECK = 5
START = "INFO 05-12 09:14:02 [api_server.py:1043] vLLM API server version 0.8.5\nApplication startup complete.\n"
END = "ERROR 05-12 09:22:00 [core.py:398] torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.50 GiB.\n"


def vllm(number, prompt):
    return (
        f"INFO 05-12 09:20:11 [logger.py:39] Received request cmpl-{number}: prompt: {prompt!r}, "
        "params: SamplingParams(n=1, temperature=0.7, max_tokens=100), prompt_token_ids: None, lora_request: None.\n"
    )


def sglang(number, prompt):
    reply = {"text": prompt[::-1], "meta_info": {"id": str(number)}}
    return f"[2025-01-02 10:00:00] Finish: obj=GenerateReqInput(text={prompt!r}, rid='{number}'), out={reply}\n"


def json_lines(number, prompt):
    return json.dumps({"messages": [{"role": "user", "content": prompt}], "max_tokens": number % 99 + 1}) + "\n"


def write_log(path, line, megabytes):
    draw = random.Random(1)
    words = ["".join(draw.choices(string.ascii_lowercase, k=draw.randint(3, 9))) for _ in range(20_000)]
    with path.open("w") as file:
        size, number = file.write(START), 0
        while size < megabytes * 1e6:
            size += file.write(line(number, " ".join(draw.choices(words, k=12))))
            number += 1
        file.write(END)


def seconds(*words):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([SERVESCOPE, *map(str, words)], capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert done.stdout and not done.stderr, done.stderr
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    worst = 0
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "server.log")
        outputs = ["-o", Path(folder, "report.md"), "-o", Path(folder, "snapshot.json")]
        for line in (vllm, sglang, json_lines):
            for megabytes in (1, 5, 50):
                write_log(log, line, megabytes)
                rounds = [(seconds("check", log), seconds("share", log, *outputs)) for _ in range(ROUNDS)]
                check, share = map(min, zip(*rounds, strict=True))
                worst = max(worst, share / check)
                print(f"{line.__name__}, {megabytes} MB: {share / check:.1f} × check (limit {MAX_AGAINST_CHECK})")
    return worst > MAX_AGAINST_CHECK


if __name__ == "__main__":
    sys.exit(main())
