"""The image was built for another kind of processor.

An x86-64 image does not run on an Arm host, such as Grace Hopper, DGX Spark or Jetson, nor the other way round. An
image built on an Apple laptop is an Arm image unless the build says otherwise.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    rule,
)
from inspectors.facts.symptom import detail

EMULATED = Message(
    Wording(
        "does not match the detected host platform",
        pattern=r"\((?P<built>linux/[\w/]+)\) does not match the detected host platform \((?P<host>linux/[\w/]+)\)",
    ),
    fails=False,
)
WRONG_ARCHITECTURE = Message(
    Wording("exec format error", pattern='(?:^|: |")exec format error'),
    Wording("no matching manifest for ", then=r"(?P<host>linux/[\w/]+)"),
    "no match for platform in manifest",
)

_DIFFERS = (
    "WARNING: The requested image's platform (linux/amd64) does not match the detected host platform (linux/arm64/v8)\n"
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("exec /usr/bin/python3: exec format error", expect="it may lack its #! line"),
        Example(
            _DIFFERS + "exec /usr/bin/python3: exec format error",
            expect="The image is built for linux/amd64, and the host is linux/arm64/v8",
        ),
        Example(
            "docker: no matching manifest for linux/arm64/v8 in the manifest list entries.",
            expect="The image is built for another CPU architecture",
        ),
        Example(_DIFFERS, expect="The image is built for linux/amd64, and the host is linux/arm64/v8"),
        Example(docker_run("--platform linux/arm64 --gpus all"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = subject.symptoms(WRONG_ARCHITECTURE)
    warned = [each for each in subject.symptoms(EMULATED) if _cpu(each.details["built"]) != _cpu(each.details["host"])]
    if not seen and not warned:
        return
    if host := detail(warned + seen, "host"):
        built = detail(warned, "built") or "another CPU architecture"
        title = f"The image is built for {built}, and the host is {host}"
        fix = f"Use a tag that is published for {host}, or build the image with --platform {host}."
    else:
        title = "The image is built for another CPU architecture than the host's"
        fix = (
            "Use a tag that is published for the host (uname -m), or build the image with --platform set to it. If the "
            "entrypoint is your own script, it may lack its #! line."
        )
    yield Problem(
        severity=ERROR if seen else WARNING,
        certainty=CERTAIN if host else LIKELY,
        title=title,
        explanation="An amd64 (x86-64) image cannot run on an arm64 (aarch64) host, nor the reverse, and emulation has "
        "no GPU.",
        fix=fix,
        evidence=[*seen, *warned],
    )


def _cpu(platform: str) -> str:
    """`arm64`, for `linux/arm64/v8`."""
    return platform.split("/")[1]
