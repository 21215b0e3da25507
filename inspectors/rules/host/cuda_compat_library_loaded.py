"""The image's CUDA compatibility library is loaded in place of the host driver's, and does not suit this host.

Images carry a `libcuda` in /usr/local/cuda/compat for hosts with an older driver. It fails with error 803 on a host
whose driver is newer, and with error 804 on GeForce cards, which have no forward compatibility.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.host import NO_GPU
from inspectors.facts.topics.host import HostKey

# NVIDIA's images print this beside "cuInit()=803" when they have fallen back on the host's library, and work.
COMPAT_TOO_OLD = Message(Wording("unsupported display driver / cuda", pattern="driver combination(?!.*cuInit)"))
NO_FORWARD_COMPATIBILITY = Message(" (error 804) ]]", "forward compatibility was attempted on non supported HW")


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "RuntimeError: Error 803: system has unsupported display driver / cuda driver combination",
            expect="The image's CUDA compatibility library is loaded ahead of the libcuda",
        ),
        Example(
            "RuntimeError: Error 804: forward compatibility was attempted on non supported HW",
            expect="The host's driver is older than the image's CUDA",
        ),
        Example("NOTE: CUDA Forward Compatibility mode ENABLED.", expect=None),
        Example(
            "Using driver version 535.54.03 which has support for CUDA 12.2.\n"
            "[[System has unsupported display driver / cuda driver combination cuInit()=803]]\n",
            expect=None,
        ),
    ],
    sources=["https://github.com/vllm-project/vllm/pull/33992"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := stopped_by(subject, COMPAT_TOO_OLD, NO_FORWARD_COMPATIBILITY)):
        return
    driver = subject.facts.get(HostKey.DRIVER)
    named = f"driver {driver}" if driver else "driver"
    if any(each.message is NO_FORWARD_COMPATIBILITY for each in seen):
        title = f"The host's {named} is older than the image's CUDA, and this GPU has no forward compatibility"
        why = "The image falls back on its cuda-compat library, which GeForce cards refuse with error 804."
        fix = (
            "Upgrade the host's NVIDIA driver, or use an image built for the CUDA version that nvidia-smi shows. "
            "Within one major CUDA version, removing /usr/local/cuda/compat from the image often works too."
        )
    else:
        title = f"The image's CUDA compatibility library is loaded ahead of the libcuda of the host's {named}"
        why = "The libcuda in /usr/local/cuda/compat does not match the host's kernel module, so CUDA gives error 803."
        fix = (
            "Put the host driver's directories first: LD_LIBRARY_PATH="
            "/usr/local/nvidia/lib64:/usr/lib/x86_64-linux-gnu:/usr/lib64:/usr/local/cuda/lib64. "
            "Or remove the cuda-compat entry from /etc/ld.so.conf.d and run ldconfig."
        )
    if not driver:
        fix += " If nvidia-smi fails on the host too, the driver was upgraded and the host needs a reboot."
    yield error(
        certainty=LIKELY,
        title=title,
        explanation=why,
        fix=fix,
        evidence=[*seen, driver],
        folds=subject.symptoms(*NO_GPU),
    )
