"""The chat template cannot be found, or fails on a request's messages.

A template is a small program, and assumes the shape of message that its authors sent.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.refusals import refusals
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.requests import RequestSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            'TypeError: can only concatenate str (not "list") to str', expect="A message's content is a list of parts"
        ),
        Example(
            "ValueError: The supplied chat template string (a.jinja) appears path-like, but doesn't exist!",
            expect="The file that --chat-template names does not exist where the server",
        ),
        Example(vllm("--chat-template a.jinja"), expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/16245"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return refusals(subject, RequestSign.TEMPLATE_FAILED)
