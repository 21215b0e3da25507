"""What the rules of this topic share."""

import re

from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.rule import Subject
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.containers import Container, Platform


def container_of(subject: Subject) -> Container | None:
    """The one that the server runs in. Of several tries, the last counts."""
    run = [each for each in subject.records(Container) if each.platform is not Platform.DOCKERFILE]
    return max(reversed(run), key=lambda each: (each.launches, each.exit is not None), default=None)


def failures(subject: Subject, pattern: str) -> list[Symptom]:
    """Logged errors in these words, whichever topic has given them a sign."""
    logged = (each for each in subject.deployment.symptoms if each.logged and each.sign.fails and not each.survived)
    return [each for each in logged if re.search(pattern, each.evidence.text)]


def ranks(subject: Subject) -> dict[Key, int]:
    """The sizes above 1 whose product is the number of GPUs. Data-parallel attention lies inside the TP group."""
    facts = subject.facts
    inside = facts.flag(Key.ATTENTION_DP_ON) or (facts.count(Key.ATTENTION_DP) or 1) > 1
    keys = (Key.TP, Key.PP) if inside else (Key.TP, Key.PP, Key.DP)
    return {key: size for key in keys if facts.stated(key) and (size := facts.count(key) or 1) > 1}


def advise(container: Container | None, docker: str, compose: str, kubernetes: str) -> str:
    """The advice for this platform, or for each when it is unknown."""
    by_platform = {Platform.DOCKER: docker, Platform.COMPOSE: compose, Platform.KUBERNETES: kubernetes}
    return (
        by_platform[container.platform]
        if container
        else f"{docker} In Compose: {_lower(compose)} In Kubernetes: {_lower(kubernetes)}"
    )


def _lower(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


def add_setting(container: Container | None, option: str, entry: str) -> Edit | None:
    """Adds an option to `docker run`, or an entry to a Compose service."""
    if container and container.platform is Platform.DOCKER:
        return Edit(container.evidence, r"\b(?:run|create) ", lambda found: f"{found[0]}{option} ")
    if container and container.platform is Platform.COMPOSE:
        below = r"\A[^\n]*:[^\n{]*?(\r?\n)(?=(?:[ ]*(?:#[^\n]*)?\r?\n)*([ ]+)[^\s#])"
        return Edit(container.evidence, below, lambda found: f"{found[0]}{found[2]}{entry}{found[1]}", lines=10)
    return None


def add_volume(container: Container, name: str, path: str, source: str) -> list[Edit | None]:
    """Mounts a new volume in a pod."""

    def extend(key: str, item: str, beside: str) -> Edit | None:
        if at := container.lists.get(key):
            first = r"\A[^\n]*:[ ]*(\r?\n)(?=([ ]*)- )"
            return Edit(at, first, lambda found: f"{found[0]}{found[2]}- {item}{found[1]}", lines=2)
        at = container.lists.get(beside) or (container.image and container.image.evidence)

        def insert(found: re.Match[str]) -> str:
            indent, end = " " * len(found[1]), "\r\n" if "\r" in found.string else "\n"
            return f"{found[1]}{key}:{end}{indent}  - {item}{end}{indent}"

        return Edit(at, rf"\A([ -]*)(?={beside}:)", insert) if at else None

    return [
        extend("volumeMounts", f"{{name: {name}, mountPath: {path}}}", "image"),
        extend("volumes", f"{{name: {name}, {source}}}", "containers"),
    ]
