"""A real Prometheus, from PATH or from PROMETHEUS."""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

from tests.rigs import RigUnavailable, direct, free_port, require_marker, stop, wait_for_http


@dataclass
class Running:
    url: str

    def query(self, text):
        with direct.open(f"{self.url}/api/v1/query?{urlencode({'query': text})}", timeout=60) as reply:
            return json.load(reply)["data"]["result"]

    def wait_for_scrapes(self, targets, each):
        """Until so many targets have been scraped so many times."""
        deadline = time.monotonic() + 180
        while len(self.query(f"count_over_time(up[10m]) >= {each}")) < targets:
            assert time.monotonic() < deadline, "Prometheus did not scrape its targets"
            time.sleep(0.3)


@contextmanager
def serve(folder, jobs, interval="1s"):
    """`jobs` has, by name, the addresses of metrics pages. A query after one is its instance name."""
    require_marker()
    if not (program := shutil.which(os.environ.get("PROMETHEUS", "prometheus"))):
        raise RigUnavailable("no prometheus is on PATH; install it, or set PROMETHEUS to its path")

    def target(url):
        parts = urlsplit(url)
        labels = {"__metrics_path__": parts.path or "/metrics", "instance": parts.query or parts.netloc}
        return {"targets": [parts.netloc], "labels": labels}

    scraping = [{"job_name": job, "static_configs": list(map(target, urls))} for job, urls in jobs.items()]
    config, log, port = folder / "prometheus.yml", folder / "prometheus.log", free_port()
    config.write_text(json.dumps({"global": {"scrape_interval": interval}, "scrape_configs": scraping}))
    flags = [
        f"--config.file={config}",
        f"--storage.tsdb.path={folder / 'tsdb'}",
        f"--web.listen-address=127.0.0.1:{port}",
    ]
    with log.open("wb") as output:
        process = subprocess.Popen([program, *flags], stdout=output, stderr=subprocess.STDOUT)
    try:
        wait_for_http(f"http://127.0.0.1:{port}/-/healthy", process, log)
        while "Server is ready" not in log.read_text():
            assert process.poll() is None, log.read_text()
            time.sleep(0.05)
        yield Running(f"http://127.0.0.1:{port}")
    finally:
        stop(process)
