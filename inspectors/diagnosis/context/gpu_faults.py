"""What the rules about GPUs and engines share."""

from typing import NamedTuple

from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, POSSIBLE, WARNING, Subject
from inspectors.facts.fact import Fact
from inspectors.facts.finding import Certainty, Severity
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.vocabulary import AnySign

NEARBY_LINES = 150
_GENERATIONS = (
    *((10.0, "Blackwell"), (9.0, "Hopper"), (8.9, "Ada"), (8.0, "Ampere")),
    *((7.5, "Turing"), (7.0, "Volta"), (6.0, "Pascal"), (0.0, "Maxwell or older")),
)


def generation(capability: float) -> str:
    return next(name for least, name in _GENERATIONS if capability >= least)


def capability_in(text: str | None) -> float | None:
    """Logs write 7.5 as `7.5` or as `75`."""
    return float(text[:6]) / (1 if "." in text else 10) if text else None


def on(name: str) -> str:
    """For examples: one GPU, as `nvidia-smi -L` lists it."""
    return f"GPU 0: {name} (UUID: GPU-0)\n"


class Fault(NamedTuple):
    """Symptoms that stop a server, logged ones first, with the engine that they are about."""

    subject: Subject
    seen: list[Symptom]

    @property
    def sign(self) -> AnySign:
        return self.seen[0].sign

    @property
    def logged(self) -> bool:
        return self.seen[0].logged

    @property
    def doubted(self) -> bool:
        return all(symptom.details.get("doubt") for symptom in self.seen)

    @property
    def severity(self) -> Severity:
        return WARNING if self.doubted else ERROR

    @property
    def certainty(self) -> Certainty:
        if self.doubted:
            return POSSIBLE
        return CERTAIN if self.logged or self.detail("stated") else LIKELY

    def detail(self, name: str) -> str:
        return next(filter(None, (symptom.details.get(name) for symptom in self.seen)), "")

    @property
    def capability(self) -> float | None:
        return capability_in(self.detail("has")) or self.subject.facts.number(Key.CAPABILITY)

    @property
    def gpu(self) -> str:
        """Such as `the Tesla T4 (Turing, compute capability 7.5)`."""
        name, capability = self.detail("gpu") or self.subject.facts.text(Key.GPU_NAME), self.capability
        kind = f" ({generation(capability)}, compute capability {capability:.1f})" if capability else ""
        return (f"the {name}" if name else "this GPU") + kind

    @property
    def evidence(self) -> list[Symptom | Fact | None]:
        return [*self.seen, self.subject.facts.get(Key.GPU_NAME)]

    @property
    def lead_up(self) -> list[Symptom]:
        """The vague errors that a compiler or a parser prints just before the one that gives the reason."""
        at = self.seen[0].evidence
        return [
            symptom
            for symptom in self.subject.symptoms(Sign.ERROR)
            if self.logged
            and symptom.evidence.source == at.source
            and 0 <= (at.line or 0) - (symptom.evidence.line or 0) <= NEARBY_LINES
        ]


def fault(subject: Subject, *signs: AnySign) -> Fault | None:
    seen = [symptom for symptom in subject.symptoms(*signs) if not symptom.survived]
    seen.sort(key=lambda symptom: (not symptom.logged, bool(symptom.details.get("doubt"))))
    if not seen:
        return None
    engines = subject.deployment.engines
    own = (engine for engine in engines if any(fact.evidence == seen[-1].evidence for fact in engine.facts))
    engine = subject.engine or next(own, engines[0] if len(engines) == 1 else None)
    return Fault(subject._replace(engine=engine), seen)
