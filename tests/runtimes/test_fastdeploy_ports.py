import pytest

from tests.helpers import report_of, rule_ids

SERVER = "CUDA_VISIBLE_DEVICES={0} python -m fastdeploy.entrypoints.openai.api_server --model m --port 818{0} {1} &\n"


@pytest.mark.parametrize(
    ("version", "flags", "clashes"),
    [("2.1.0", "", 1), ("2.1.0", "--engine-worker-queue-port 9002", 0), ("2.4.0", "", 0)],
)
def test_two_servers_clash_on_the_default_queue_port(version, flags, clashes):
    script = f"pip install fastdeploy-gpu=={version}\n" + SERVER.format(0, "") + SERVER.format(1, flags)
    assert rule_ids(report_of(files={"go.sh": script})).count("worker-queue-port-shared") == clashes
