"""Runs every benchmark, each in a process of its own: `python -m benchmarks`. It takes about half an hour."""

import subprocess
import sys

failed = []
for name in ("startup", "logs", "share", "live", "dashboard", "overheads", "soak"):
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
sys.exit(f"\nOver a limit, or not run: {', '.join(failed)}" if failed else 0)
