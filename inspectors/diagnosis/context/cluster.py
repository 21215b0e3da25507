"""What the launch says of the cluster."""

from inspectors.diagnosis.rule import Subject
from inspectors.facts.settings import Origin, Setting


def variable(subject: Subject, name: str) -> Setting | None:
    return subject.settings.get(name, Origin.ENVIRONMENT)


def several_nodes(subject: Subject) -> Setting | None:
    nodes = subject.settings.get("nnodes", Origin.LAUNCH, Origin.LOGGED)
    if nodes and (nodes.whole or 0) > 1:
        return nodes
    addresses = subject.settings.get("ips", Origin.LAUNCH)
    return addresses if addresses and "," in addresses.text else None
