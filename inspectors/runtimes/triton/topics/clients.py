"""Triton: requests that it refuses, and clients that cannot reach it."""

from inspectors.runtimes.topic import Topic
from inspectors.runtimes.triton.calls import call_faults, read_calls, read_infer_request

TOPIC = Topic(predict=call_faults, read_json=read_infer_request, read_text=read_calls)
