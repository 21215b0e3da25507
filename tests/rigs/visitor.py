"""A visitor with no browser: it keeps cookies, and speaks Streamlit's protocol on the socket."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

PAGES = ("", "engine", "kv", "sharding", "gpus", "servers", "fleet", "compare", "share", "rules")


class Visitor:
    def __init__(self, url, token=None, http=None):
        """`http` is the session whose cookies it shares, as the tabs of one browser do."""
        self.url, self.http = url, http or requests.Session()
        self.http.trust_env = False
        self.origin = "{0.scheme}://{0.netloc}".format(urlsplit(url))
        self.http.get(f"{url}/", params={"token": token}, headers={"Accept": "text/html"}).raise_for_status()
        self.http.get(f"{url}/_stcore/health").raise_for_status()  # sets the cookie that an upload has to quote

    @contextmanager
    def tab(self, resume=None, headers=None):
        """`resume` is the session that it asks for, as a browser does after its connection broke."""
        cookies = "; ".join(f"{each.name}={each.value}" for each in self.http.cookies)
        address = f"ws{self.url.removeprefix('http')}/_stcore/stream"
        headers = {"Cookie": cookies, "Origin": self.origin} | (headers or {})
        protocols = ["streamlit", "no-xsrf-token", resume] if resume else None
        with connect(address, additional_headers=headers, subprotocols=protocols, proxy=None, max_size=None) as socket:
            yield Tab(self, socket)


class Tab:
    def __init__(self, visitor, socket):
        self.visitor, self.socket = visitor, socket
        self.page, self.query, self.session, self.elements = "", "", None, []

    def _ask(self, **request):
        self.socket.send(BackMsg(**request).SerializeToString())
        while True:
            yield ForwardMsg.FromString(self.socket.recv(timeout=120))

    def _answer(self, kind, **request):
        return next(getattr(message, kind) for message in self._ask(**request) if message.HasField(kind))

    def open(self, page="", query="", widgets=()):
        """Gives all that the page was sent, as text. It fails if the page raised."""
        self.page, self.query = page, query
        state = {"page_name": page, "query_string": query, "widget_states": {"widgets": widgets}}
        for message in self._ask(rerun_script=state):
            if message.HasField("new_session"):
                self.session, self.elements = message.new_session.initialize.session_id, []
            elif message.delta.HasField("new_element"):
                self.elements.append(message.delta.new_element)
            elif message.HasField("script_finished") and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                break
        assert not self.all("exception"), self.all("exception")
        return "".join(map(str, self.elements))

    def all(self, kind):
        return [getattr(element, kind) for element in self.elements if element.HasField(kind)]

    def find(self, kind, label):
        return next(each for each in self.all(kind) if each.label.startswith(label))

    def type(self, label, text):
        return self.open(self.page, self.query, [{"id": self.find("text_input", label).id, "string_value": text}])

    def open_dialog(self):
        self.open("rules")
        press = {"id": self.find("button", "Add sources").id, "trigger_value": True}
        self.open("rules", widgets=[press])
        return press

    def path_form(self, path):
        """The widgets' states with which the dialog's Path tab is sent."""
        press = self.open_dialog()
        typed = {"id": self.find("text_input", "File or folder").id, "string_value": str(path)}
        return [press, typed, {"id": self.find("button", "Read the path").id, "trigger_value": True}]

    def submit(self, widgets):
        return self.open(self.page, self.query, widgets)

    def upload_places(self, names):
        request = {"request_id": "1", "file_names": names, "session_id": self.session}
        return self._answer("file_urls_response", file_urls_request=request).file_urls

    def upload(self, files, label="Drop logs"):
        """By way of the sidebar's dialog, which is drawn only in a run in which its button is pressed.

        `files` is a dictionary, or a list of names and contents where a name comes twice.
        """
        files = list(files.items()) if isinstance(files, dict) else files
        press = self.open_dialog()
        places, http = self.upload_places([name for name, _ in files]), self.visitor.http
        sent = []
        for (name, data), place in zip(files, places, strict=True):
            headers = {"X-Xsrftoken": http.cookies["_streamlit_xsrf"]}
            http.put(
                self.visitor.url + place.upload_url, files={"file": (name, data)}, headers=headers
            ).raise_for_status()
            sent.append({"name": name, "size": len(data), "file_id": place.file_id, "file_urls": place})
        widget = {"id": self.find("file_uploader", label).id, "file_uploader_state_value": {"uploaded_file_info": sent}}
        return self.submit([press, widget])

    def press_download(self, button):
        file = {"file_id": button.deferred_file_id}
        request = {"request_id": "1", "session_id": self.session, "deferred_file": file}
        return self._answer("backend_operation_response", backend_operation_request=request)

    def download_path(self, label):
        return self.press_download(self.find("download_button", label)).deferred_file.url

    def download(self, label):
        reply = self.visitor.http.get(self.visitor.url + self.download_path(label))
        reply.raise_for_status()
        return reply


def errors_of_a_crowd(url, visitors, pages=None):
    """All come at once, and each starts on another page. So many browsers would load the machine, not the dashboard."""

    def tour(number):
        with Visitor(url).tab() as tab:
            for step in range(pages or len(PAGES)):
                assert "<h1" in tab.open(PAGES[(number + step) % len(PAGES)])

    with ThreadPoolExecutor(visitors) as pool:
        return [error for each in [pool.submit(tour, n) for n in range(visitors)] if (error := each.exception())]
