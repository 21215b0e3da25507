"""Triton: the requests that clients send to it."""

from inspectors.runtimes.topic import Topic
from inspectors.runtimes.triton.calls import read_calls, read_infer_request

TOPIC = Topic(read_json=read_infer_request, read_text=read_calls)
