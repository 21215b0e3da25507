"""A loopback stand-in for the Hugging Face Hub, with the one model `org/tiny`."""

from contextlib import closing, contextmanager

from tests.rigs.servers import Port


class Hub:
    def __init__(self, files):
        self.files = files
        self.overrides = {}
        """By file name: a function that is given the handler, and answers in the Hub's place."""
        self.sent = 0
        self.port = Port(0, self._answer, None)

    def _answer(self, handler):
        repository, _, name = handler.path.partition("/resolve/main/")
        if repository != "/org/tiny":
            handler.reply(404, **{"X-Error-Code": "RepoNotFound"})
        elif name in self.overrides:
            self.overrides[name](handler)
        else:
            self.send(handler, name)

    def send(self, handler, name):
        if name not in self.files:
            handler.reply(404, **{"X-Error-Code": "EntryNotFound"})
            return
        status, content = 200, self.files[name]
        if span := handler.headers["Range"]:
            first, last = map(int, span.removeprefix("bytes=").split("-"))
            status, content = 206, content[first : last + 1]
        self.sent += len(content)
        handler.reply((status, content))


@contextmanager
def serve(files, home):
    hub = Hub(files)
    address = f"http://127.0.0.1:{hub.port.server_port}"
    hub.env = {"HF_ENDPOINT": address, "HF_HOME": str(home), "HF_HUB_OFFLINE": "0", "HF_TOKEN": ""}
    with closing(hub.port):
        yield hub
