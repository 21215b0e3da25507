"""What the launch says of the cluster."""

from inspectors.diagnosis.rule import Subject
from inspectors.facts.settings import Origin, Setting


def environment_variable(subject: Subject, name: str) -> Setting | None:
    return subject.settings.get(name, Origin.ENVIRONMENT)


def multi_node_setting(subject: Subject) -> Setting | None:
    """The setting that shows that the server spans several nodes."""
    nodes = subject.settings.get("nnodes", Origin.LAUNCH, Origin.LOGGED)
    if nodes and (nodes.whole or 0) > 1:
        return nodes
    addresses = subject.settings.get("ips", Origin.LAUNCH)
    return addresses if addresses and "," in addresses.text else None
