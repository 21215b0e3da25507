"""An ensemble has a tensor that nothing writes or nothing reads, or a step that can never run.

The values of `input_map` and `output_map` are the wires. Each needs exactly one source, which is an input of the
ensemble or a step, and must lead to a step or to an output of the ensemble.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import client_error, config, ensemble, step, tensor
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.repository import EnsembleSign
from inspectors.facts.vocabulary import AnySign

INPUT_UNUSED = Message(
    Wording("ensemble input '", then=r"""(?P<tensor>[^']+)' for ensemble '?(?P<model>[^\s',\"]{1,200})' is not used"""),
    runtime="triton",
    sign=EnsembleSign.INPUT_UNUSED,
)
OUTPUT_UNWRITTEN = Message(
    Wording(
        "ensemble output '", then=r"""(?P<tensor>[^']+)' for ensemble '?(?P<model>[^\s',\"]{1,200})' is not used"""
    ),
    runtime="triton",
    sign=EnsembleSign.OUTPUT_UNWRITTEN,
)
TENSOR_UNUSED = Message(
    Wording(
        "' is unused in ensemble '", pattern="tensor '(?P<tensor>[^']{1,200})' is unused in ensemble '(?P<model>[^']+)'"
    ),
    runtime="triton",
    sign=EnsembleSign.TENSOR_UNUSED,
)
TENSOR_UNWRITTEN = Message(
    Wording(
        "' is not written",
        pattern="output '(?P<output>[^']{1,200})' for ensemble '(?P<model>[^']+)' is not written(?:: at least one of "
        "its depending tensors, '(?P<tensor>[^']+)')?",
    ),
    runtime="triton",
    sign=EnsembleSign.TENSOR_UNWRITTEN,
)
TENSOR_WRITTEN_TWICE = Message(
    Wording(
        "' can appear in an output map only once",
        pattern="tensor '(?P<tensor>[^']{1,200})' can appear in an output map only once",
    ),
    Wording(" are mapped to the same ensemble tensor ", then=r"""(?P<tensor>[^\s',\"]{1,200})"""),
    runtime="triton",
    sign=EnsembleSign.TENSOR_WRITTEN_TWICE,
)
INPUT_UNMAPPED = Message(
    Wording(
        " is not mapped to any ensemble tensors",
        pattern=r"""(?:in ensemble (?P<model>[^\s',\"]{1,200}), )?input (?P<tensor>[^\s',\"]{1,200}) in model (?P<step>[^\s',\"]{1,200}) is not mapped to any ensemble tensors""",
    ),
    runtime="triton",
    sign=EnsembleSign.INPUT_UNMAPPED,
)
DEADLOCK = Message(
    Wording(
        "unexpected deadlock, at least one output is not set",
        pattern="(?:in ensemble '(?P<model>[^']{1,200})', [^,]{0,80})?unexpected deadlock, at least one output is not "
        "set",
    ),
    runtime="triton",
)

_REFUSED = "Triton does not load an ensemble with a loose end."
_ADVICE: dict[AnySign, Advice] = {
    EnsembleSign.TENSOR_UNWRITTEN: Advice(
        (
            "In the ensemble {model}, nothing writes {tensor}",
            "The ensemble {model} can never write its output {output}",
        ),
        "The step that reads it can never run, so Triton does not load the ensemble.",
        "Make the value in that input_map the name of an ensemble input, or the value of an earlier step's output_map.",
    ),
    EnsembleSign.LOOP: Advice(
        "In the ensemble {model}, {step} waits for a tensor that depends on its own output",
        "The steps form a cycle, which an ensemble cannot run.",
        "Remove the mapping that closes the cycle. For a loop, call the models from a Python model (BLS).",
    ),
    EnsembleSign.INPUT_UNUSED: Advice(
        "The ensemble {model} has the input {tensor}, which no step uses",
        _REFUSED,
        "Pass it to a step as the value of an input_map, or delete it from the ensemble's inputs.",
    ),
    EnsembleSign.OUTPUT_UNWRITTEN: Advice(
        "The ensemble {model} has the output {tensor}, which no step writes",
        _REFUSED,
        "Make it the value of a step's output_map, whose key is the step's own output, or delete the output.",
    ),
    EnsembleSign.TENSOR_UNUSED: Advice(
        "In the ensemble {model}, nothing uses {tensor}",
        _REFUSED,
        "Delete the output_map that writes it, or pass it to a later step, or list it among the ensemble's outputs.",
    ),
    EnsembleSign.TENSOR_WRITTEN_TWICE: Advice(
        "In the ensemble {model}, two outputs are mapped to {tensor}",
        "An ensemble tensor may have only one source.",
        "Give each output_map a value of its own.",
    ),
    EnsembleSign.INPUT_UNMAPPED: Advice(
        "The ensemble {model} passes nothing to {tensor}, a required input of {step}",
        "Triton does not load the ensemble. Templates from two releases are a common reason.",
        "Add an input_map with the key {tensor} to that step. If {step} can do without it, mark it optional: true.",
    ),
    DEADLOCK: Advice(
        "A request to the ensemble {model} stalls, because a step did not return an output that is mapped",
        "Triton calls this a deadlock: the next step, or the ensemble's output, waits for a tensor that never comes.",
        "Make each step return every tensor of its output_map, under the name in its config, for every request. Send "
        "the optional inputs that those outputs depend on, or delete their mappings.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(ensemble(step(takes="X=input")), expect="In the ensemble chain, nothing writes input"),
        Example(ensemble(step(gives="Y=out Z=spare")), expect="In the ensemble chain, nothing uses spare"),
        Example(
            ensemble(step(takes="X=in Z=out")),
            expect="In the ensemble chain, ranker waits for a tensor that depends on its",
        ),
        Example(
            ensemble(extra=f"input {tensor('seed')}"),
            expect="The ensemble chain has the input seed, which no step uses",
        ),
        Example(
            ensemble() | config(takes=f"{tensor('X')}, {tensor('MASK')}"),
            expect="The ensemble chain passes nothing to MASK, a required input of ranker",
        ),
        Example(
            triton_log("ensemble output 'out' for ensemble chain' is not used"),
            expect="The ensemble chain has the output out, which no step writes",
        ),
        Example(
            client_error("in ensemble 'chain', unexpected deadlock, at least one output is not set while no more"),
            expect="A request to the ensemble chain stalls",
        ),
        Example(ensemble() | config(takes=f"{tensor('X')}, {tensor('MASK', extra='optional: true')}"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE)
