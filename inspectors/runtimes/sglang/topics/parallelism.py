"""SGLang: splitting a model over GPUs and nodes."""

from collections.abc import Iterator

from inspectors.facts.deployment import Deployment
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.parallelism import ParallelSign
from inspectors.runtimes.topic import Topic, foretold


def _predict(deployment: Deployment) -> Iterator[Symptom]:
    """This needs no model, so it is judged even where the layout cannot be worked out."""
    for facts in (engine.facts for engine in deployment.engines if Key.SETTINGS_FILE in engine.facts):
        key = Key.DP if facts.flag(Key.ATTENTION_DP_ON) else Key.ATTENTION_DP
        written, groups, tp = facts.stated(key), facts.count(key), facts.count(Key.TP)
        if written and groups and tp and tp % groups:
            rule = f"TP {tp} does not divide by attention DP {groups}"
            yield foretold(ParallelSign.SIZES_CONFLICT, written.evidence, rule=rule, of_dp="")


TOPIC = Topic(predict=_predict)
