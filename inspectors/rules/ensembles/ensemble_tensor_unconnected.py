"""An ensemble has a tensor that nothing writes or nothing reads, or a step that can never run.

The values of `input_map` and `output_map` connect the steps. Each needs exactly one source, which is an input of the
ensemble or a step, and must lead to a step or to an output of the ensemble.
"""

from collections.abc import Iterator, Sequence

from inspectors.diagnosis.context.ensembles import ensembles, runnable_steps, steps_with_models
from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, step, tensor
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import bare
from inspectors.facts.served import ServedModel, Tensor, TensorLink

INPUT_UNUSED = Message(
    Wording("ensemble input '", then=rf"(?P<tensor>[^']+)' for ensemble '?{bare('model')}' is not used"),
    runtime="triton",
)
OUTPUT_UNWRITTEN = Message(
    Wording("ensemble output '", then=rf"(?P<tensor>[^']+)' for ensemble '?{bare('model')}' is not used"),
    runtime="triton",
)
TENSOR_UNUSED = Message("tensor '{tensor:text}' is unused in ensemble '{model:text}'", runtime="triton")
TENSOR_UNWRITTEN = Message(
    Wording(
        "' is not written",
        pattern=r"output '(?P<output>[^']{1,200})' for ensemble '(?P<model>[^']+)' is not written(?:: at least one of "
        r"its depending tensors, '(?P<tensor>[^']+)')?",
    ),
    runtime="triton",
)
TENSOR_WRITTEN_TWICE = Message(
    "tensor '{tensor:text}' can appear in an output map only once",
    Wording(" are mapped to the same ensemble tensor ", then=bare("tensor")),
    runtime="triton",
)
INPUT_UNMAPPED = Message(
    Wording(
        " is not mapped to any ensemble tensors",
        pattern=rf"(?:in ensemble {bare('model')}, )?input {bare('tensor')} in model {bare('step')} is not mapped to "
        r"any ensemble tensors",
    ),
    runtime="triton",
)


class _Wiring:
    """The tensors of one ensemble, by the names under which its steps read and write them."""

    def __init__(self, model: ServedModel) -> None:
        self.model = model
        self.read = {link.wire: link for each in model.steps for link in each.inputs}
        self.writes = [link for each in model.steps for link in each.outputs]
        self.written = {link.wire: link for link in self.writes}
        sources = {*self.written, *model.inputs}
        self.unwritten = [link for wire, link in self.read.items() if wire not in sources]

    def faults(self, links: list[TensorLink]) -> list[PredictedFault]:
        return [PredictedFault(self.model.name, link.evidence, tensor=link.wire) for link in links]

    def unconnected(self, tensors: Sequence[Tensor]) -> list[PredictedFault]:
        """Those of the ensemble's own inputs or outputs that no step names."""
        loose = [each for each in tensors if each.name not in self.read and each.name not in self.written]
        return [PredictedFault(self.model.name, each.evidence, tensor=each.name) for each in loose]


def _is_complete(model: ServedModel) -> bool:
    return bool(model.whole and model.takes and model.gives) and all(
        each.inputs and each.outputs for each in model.steps
    )


def _unwritten_tensor(subject: Subject, wirings: list[_Wiring]) -> Iterator[Problem]:
    predicted = [each for wiring in wirings for each in wiring.faults(wiring.unwritten)]
    if fault := load_fault(subject, subject.symptoms(TENSOR_UNWRITTEN), predicted):
        title = f"The {fault.ensemble} can never write its output {fault['output']}"
        if fault["tensor"]:
            title = f"In the {fault.ensemble}, nothing writes {fault.tensor}"
        yield fault.error(
            title=title,
            explanation="The step that reads it can never run, so Triton does not load the ensemble.",
            fix="Make the value in that input_map the name of an ensemble input, or the value of an earlier step's "
            "output_map.",
        )


def _cycle(subject: Subject, wirings: list[_Wiring]) -> Iterator[Problem]:
    predicted = []
    for wiring in wirings:
        runnable = runnable_steps(wiring.model)
        if stuck := [each for each in wiring.model.steps if each not in runnable]:
            predicted.append(PredictedFault(wiring.model.name, stuck[0].evidence, step=stuck[0].model))
    if fault := load_fault(subject, [], predicted):
        yield fault.error(
            title=f"In the {fault.ensemble}, {fault['step']} waits for a tensor that depends on its own output",
            explanation="The steps form a cycle, which an ensemble cannot run.",
            fix="Remove the mapping that closes the cycle. For a loop, call the models from a Python model (BLS).",
        )


def _unused_input(subject: Subject, wirings: list[_Wiring]) -> Iterator[Problem]:
    predicted = [each for wiring in wirings for each in wiring.unconnected(wiring.model.takes)]
    if fault := load_fault(subject, subject.symptoms(INPUT_UNUSED), predicted):
        yield fault.error(
            title=f"The {fault.ensemble} has the input {fault.tensor}, which no step uses",
            explanation="Triton does not load an ensemble that has an unconnected tensor.",
            fix="Pass it to a step as the value of an input_map, or delete it from the ensemble's inputs.",
        )


def _unwritten_output(subject: Subject, wirings: list[_Wiring]) -> Iterator[Problem]:
    predicted = [each for wiring in wirings for each in wiring.unconnected(wiring.model.gives)]
    if fault := load_fault(subject, subject.symptoms(OUTPUT_UNWRITTEN), predicted):
        yield fault.error(
            title=f"The {fault.ensemble} has the output {fault.tensor}, which no step writes",
            explanation="Triton does not load an ensemble that has an unconnected tensor.",
            fix="Make it the value of a step's output_map, whose key is the step's own output, or delete the output.",
        )


def _unused_tensor(subject: Subject, wirings: list[_Wiring]) -> Iterator[Problem]:
    predicted = []
    for wiring in wirings:
        used = {*wiring.read, *wiring.model.outputs}
        predicted += wiring.faults([link for wire, link in wiring.written.items() if wire not in used])
    if fault := load_fault(subject, subject.symptoms(TENSOR_UNUSED), predicted):
        yield fault.error(
            title=f"In the {fault.ensemble}, nothing uses {fault.tensor}",
            explanation="Triton does not load an ensemble that has an unconnected tensor.",
            fix="Delete the output_map that writes it, or pass it to a later step, or list it among the ensemble's "
            "outputs.",
        )


def _tensor_written_twice(subject: Subject, wirings: list[_Wiring]) -> Iterator[Problem]:
    predicted = []
    for wiring in wirings:
        first_writes = {link.wire: link for link in reversed(wiring.writes)}
        predicted += wiring.faults([link for link in wiring.writes if link is not first_writes[link.wire]])
    if fault := load_fault(subject, subject.symptoms(TENSOR_WRITTEN_TWICE), predicted):
        yield fault.error(
            title=f"In the {fault.ensemble}, two outputs are mapped to {fault.tensor}",
            explanation="An ensemble tensor may have only one source.",
            fix="Give each output_map a value of its own.",
        )


def _unmapped_input(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for chain, each, model in steps_with_models(subject):
        mapped = {link.tensor for link in each.inputs}
        outputs_exist = not model.outputs or all(link.tensor in model.outputs for link in each.outputs)
        # A key that the model does not have is a misspelling, which ensemble-tensor-missing reports.
        if chain.whole and mapped and mapped <= set(model.inputs) and outputs_exist:
            unmapped = [wanted for wanted in model.takes if not wanted.optional and wanted.name not in mapped]
            predicted += [
                PredictedFault(chain.name, wanted.evidence, step=each.model, tensor=wanted.name) for wanted in unmapped
            ]
    if fault := load_fault(subject, subject.symptoms(INPUT_UNMAPPED), predicted):
        yield fault.error(
            title=f"The {fault.ensemble} passes nothing to {fault.tensor}, a required input of {fault['step']}",
            explanation="Triton does not load the ensemble. Templates from two releases are a common reason.",
            fix=f"Add an input_map with the key {fault.tensor} to that step. If {fault['step']} can do without it, "
            "mark it optional: true.",
        )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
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
        Example(ensemble(step(gives="Y=out Z=out")), expect="two outputs are mapped to out"),
        Example(
            triton_log("output 'out' for ensemble 'chain' is not written"), expect="can never write its output out"
        ),
        Example(ensemble() | config(takes=f"{tensor('X')}, {tensor('MASK', extra='optional: true')}"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    wirings = [_Wiring(model) for model in ensembles(subject) if _is_complete(model)]
    # One misspelt tensor also leaves another unused and its steps stuck, so only the tensor itself is reported.
    all_written = [wiring for wiring in wirings if not wiring.unwritten]
    yield from _unwritten_tensor(subject, wirings)
    yield from _cycle(subject, all_written)
    yield from _unused_input(subject, all_written)
    yield from _unwritten_output(subject, all_written)
    yield from _unused_tensor(subject, all_written)
    yield from _tensor_written_twice(subject, wirings)
    yield from _unmapped_input(subject)
