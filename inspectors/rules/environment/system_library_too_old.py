"""A binary needs a newer glibc or libstdc++ than the one that is loaded.

glibc comes with the operating system. An old libstdc++ is usually conda's, found ahead of the system's.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule

SYSTEM_LIBRARY_OLD = Message(
    Wording("version `GLIBC_", pattern=r"(?P<abi>GLIBC_[\d.]+)' not found", not_warning=True),
    Wording("version `GLIBCXX_", pattern=r"(?P<abi>GLIBCXX_[\d.]+)' not found", not_warning=True),
    Wording("version `CXXABI_", pattern=r"(?P<abi>CXXABI_[\d.]+)' not found", not_warning=True),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "ImportError: /lib/x86_64-linux-gnu/libc.so.6: version `GLIBC_2.32' not found (required by a.so)",
            expect="A binary needs GLIBC_2.32, and the glibc that is loaded is older",
        ),
        Example(
            "ImportError: /opt/conda/lib/libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by a.so)",
            expect="A binary needs GLIBCXX_3.4.30",
        ),
        Example("ValueError: x\nLibc version: glibc-2.31\n", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := stopped_by(subject, SYSTEM_LIBRARY_OLD)):
        return
    needed = seen[0].details["abi"]
    if needed.startswith("GLIBC_"):
        name, why = "glibc", "It was built on a newer Linux distribution, and glibc cannot safely be upgraded alone."
        fix = "Use the runtime's container or a newer operating system, or build that package from source on this one."
    else:
        name, why = "libstdc++", "It was built with a newer GCC. A conda environment brings its own, often older, copy."
        fix = (
            "Under conda, run conda install -c conda-forge libstdcxx-ng, and pack the environment again if it is "
            "packed. "
            "Otherwise upgrade libstdc++6, or point LD_PRELOAD at a newer libstdc++.so.6."
        )
    yield error(
        title=f"A binary needs {needed}, and the {name} that is loaded is older",
        explanation=why,
        fix=fix,
        evidence=seen,
    )
