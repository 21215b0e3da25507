"""How many sequences of each length a pool of TensorRT-LLM holds."""

import pytest

from inspectors.facts.keys import Key
from inspectors.planning.what_if import what_if
from inspectors.render.assets import ASSETS
from tests.helpers import report_of

LOG = (ASSETS / "samples/starved-cache/server.log").read_text()


@pytest.mark.parametrize(("window", "fit"), [(8192, [10, 5, 2, 1]), (4096, [10, 10, 10, 10])])
def test_only_a_window_below_the_longest_sequence_bounds_longer_ones(window, fit):
    config = (ASSETS / "samples/starved-cache/engine/config.json").read_text()
    files = {"server.log": LOG.replace("(8192) * 64", f"({window}) * 64"), "engine/config.json": config}
    (deployment,) = report_of(files=files).deployments
    (engine,) = deployment.engines
    assert engine.kv.tokens == 40_960
    assert engine.kv.curve[-4:] == list(zip((4096, 8192, 16384, 32768), fit, strict=True))
    longer = what_if(deployment, engine, {Key.MAX_SEQ_LEN: 32768}, None).engines[0].kv
    assert int(longer.sequences_that_fit) == fit[-1]
