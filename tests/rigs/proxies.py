"""What stands between a browser and the dashboard: a real nginx, from PATH or NGINX_PROGRAM, and a tunnel."""

import os
import re
import select
import shutil
import socket
import socketserver
import subprocess
import threading
from contextlib import contextmanager, suppress

from tests.rigs import ROOT, RigUnavailable, free_ports, require_marker, stop, wait_for_http

_CONFIG = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log nginx-access.log;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    server {{
        listen 127.0.0.1:{plain};
        listen 127.0.0.1:{secure} ssl;
        ssl_certificate server.pem; ssl_certificate_key server.pem;
        location / {{ return 404 "Another application got the cookies: $http_cookie"; }}
        {location}
    }}
}}
"""


@contextmanager
def nginx(folder, port, authority):
    """With the manual's `location` block, in front of `port`. Gives its HTTP and its HTTPS address."""
    require_marker()
    if not (program := shutil.which(os.environ.get("NGINX_PROGRAM", "nginx"))):
        raise RigUnavailable("no nginx is on PATH; install it, or set NGINX_PROGRAM to its path")
    location = re.search(r"(?s)```nginx\n(.*?)```", (ROOT / "docs/dashboard.md").read_text())[1]
    (plain, secure), config, log = free_ports(2), folder / "nginx.conf", folder / "nginx-error.log"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    config.write_text(_CONFIG.format(plain=plain, secure=secure, location=location.replace(":8501", f":{port}")))
    with log.open("wb") as output:
        process = subprocess.Popen([program, "-p", folder, "-c", config, "-e", "stderr"], stderr=output)
    try:
        wait_for_http(f"http://127.0.0.1:{plain}/", process, log)
        yield f"http://127.0.0.1:{plain}", f"https://127.0.0.1:{secure}"
    finally:
        stop(process)


@contextmanager
def tunnel(port):
    """Passes bytes on from another local port, as `ssh -L` and `kubectl port-forward` do. Gives its address."""

    class Forward(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as far:
                other = {self.request: far, far: self.request}
                while data := (end := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[end].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forward) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
