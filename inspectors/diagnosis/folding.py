"""Decides which log lines belong to one failure."""

from collections.abc import Iterable, Sequence

from inspectors.facts.symptom import MAX_GAP, Sign, Symptom


def names_a_cause(symptom: Symptom) -> bool:
    """Whether it is a logged failure that says more than that something failed."""
    is_vague = symptom.sign in (Sign.ERROR, Sign.FOLLOW_ON)
    return symptom.logged and symptom.sign.fails and not is_vague and not symptom.survived


def same_failure(line: Symptom, symptoms: Sequence[Symptom]) -> list[Symptom]:
    """The lines of `line`'s traceback and of the shutdown after it, in order, with `line` among them."""
    if not line.logged:
        return [line]
    others = [each for each in symptoms if each.logged and each.evidence.source == line.evidence.source]
    others = sorted((each for each in others if each is not line), key=_number)
    earlier = _linked(line, reversed([each for each in others if _number(each) < _number(line)]))
    later = _linked(line, [each for each in others if _number(each) >= _number(line)])
    return [*reversed(earlier), line, *later]


def lines_from(line: Symptom, symptoms: Sequence[Symptom]) -> list[Symptom]:
    """`line`, and the rest of its failure."""
    failure = same_failure(line, symptoms)
    return failure[failure.index(line) :]


def errors_before(line: Symptom, symptoms: Sequence[Symptom]) -> list[Symptom]:
    """The unknown errors that lead up to `line`, as a compiler's or a wrapped library's do."""
    failure = same_failure(line, symptoms)
    return [each for each in failure[: failure.index(line)] if each.sign is Sign.ERROR]


def _linked(start: Symptom, outwards: Iterable[Symptom]) -> list[Symptom]:
    linked, last_error = [], start
    for symptom in outwards:
        if abs(_number(symptom) - _number(last_error)) > MAX_GAP:
            break
        linked.append(symptom)
        if symptom.sign.fails:
            last_error = symptom
    return linked


def _number(symptom: Symptom) -> int:
    return symptom.evidence.line or 0
