"""Keeps each picture, download and upload to the browser that it was made for.

Streamlit serves these to anyone who has the address, and names a file by a hash of its content. But a browser learns
each address from a message on its own socket, so the guard reads those messages and answers no other browser. Two
browsers that make the same file are both sent its address.
"""

from collections import OrderedDict
from collections.abc import Iterator

from google.protobuf.message import DecodeError
from starlette.types import Message, Receive, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from pages.state.identity import Browser

MAX_GRANTS = 50_000
"""The oldest go first. Drawing a page renews its grants, and an uploaded folder takes one for each file."""

_PRIVATE_ROUTES = ("/media/", "/_stcore/upload_file/")


class Grants:
    """Only the event loop's thread uses it, so it needs no lock."""

    def __init__(self) -> None:
        self._granted: OrderedDict[tuple[Browser, str], None] = OrderedDict()

    def may_request(self, browser: Browser, route: str) -> bool:
        return not route.startswith(_PRIVATE_ROUTES) or (browser, route) in self._granted

    def watch_socket(self, browser: Browser, receive: Receive, send: Send) -> tuple[Receive, Send]:
        async def receive_allowed() -> Message:
            while True:
                message = await receive()
                refusal = self._refuse_download(browser, message.get("bytes") or b"")
                if refusal is None:
                    return message
                await send({"type": "websocket.send", "bytes": refusal.SerializeToString()})

        async def grant_and_send(message: Message) -> None:
            for name in _files_in(ForwardMsg.FromString(message.get("bytes") or b"")):
                if name:
                    self._grant(browser, name)
            await send(message)

        return receive_allowed, grant_and_send

    def _grant(self, browser: Browser, name: str) -> None:
        self._granted[browser, name] = None
        self._granted.move_to_end((browser, name))
        if len(self._granted) > MAX_GRANTS:
            self._granted.popitem(last=False)

    def _refuse_download(self, browser: Browser, frame: bytes) -> ForwardMsg | None:
        """Streamlit would make a deferred download for any session that quotes its id, and send it the address."""
        try:
            request = BackMsg.FromString(frame).backend_operation_request
        except DecodeError:  # Streamlit closes the socket when it gets this frame.
            return None
        if not request.HasField("deferred_file") or (browser, request.deferred_file.file_id) in self._granted:
            return None
        refusal = ForwardMsg()
        refusal.backend_operation_response.request_id = request.request_id
        refusal.backend_operation_response.error_msg = "This download is no longer available. Reload the page."
        return refusal


def _files_in(message: ForwardMsg) -> Iterator[str]:
    """Only these fields count, since a visitor can have any address shown to them as text."""
    element = message.delta.new_element
    for image in element.imgs.imgs:
        yield image.url
    yield element.download_button.url
    yield element.download_button.deferred_file_id
    yield message.backend_operation_response.deferred_file.url
    yield message.page_config_changed.favicon
    for upload in message.file_urls_response.file_urls:
        yield upload.upload_url
        yield upload.delete_url
