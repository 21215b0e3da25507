"""Open MPI will not start the ranks.

It refuses to run as root or with more ranks than CPU cores, and cannot initialise under `srun` without PMIx. Importing
TensorRT-LLM initialises MPI, so this stops single-GPU commands too.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.symptom import detail

MPI_AS_ROOT = Message("has detected an attempt to run as root")
MPI_LACKS_SLOTS = Message(
    Wording("not enough slots available in the system", then=r"(?: to satisfy the (?P<wanted>\d+))?"),
    "which are allocated for this job are already filled",
    "MPI_ERR_SPAWN: could not",
)
MPI_LACKS_PMI = Message(
    'have been direct launched using "srun"',
    "OMPI was not built with SLURM",
    Wording("OPAL ERROR: ", then=r"(?:Unreachable|Not initialized) in file \w*(?:pmix|ext)"),
)
MPI_INIT_FAILED = Message(
    Wording("getting local rank failed", pattern="(?P<nested>rank)"),
    Wording("plm_rsh_agent: ssh", generic=True),
    Wording("Unable to start a daemon on the local node", generic=True),
)

_CURES = {
    MPI_AS_ROOT: (
        "mpirun refuses to run as root",
        "Open MPI does that by default, and containers usually run as root.",
        "Add --allow-run-as-root, or set OMPI_ALLOW_RUN_AS_ROOT=1 and OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1.",
    ),
    MPI_LACKS_SLOTS: (
        "MPI has too few slots for the ranks that it is asked to start",
        "A slot is a physical CPU core or a task of the Slurm job, not a GPU. Workers that are spawned need slots too.",
        "Add --oversubscribe to mpirun, or set OMPI_MCA_rmaps_base_oversubscribe=1. Or give the job more CPUs or "
        "tasks.",
    ),
    MPI_LACKS_PMI: (
        "MPI cannot initialise under Slurm, because srun gave it no PMIx",
        "Open MPI sees Slurm's variables and expects its process manager, even for one process.",
        "Launch with srun --mpi=pmix. Or, inside the job, put mpirun -n 1 --oversubscribe --allow-run-as-root before "
        "the command, or unset the SLURM_ and PMI variables.",
    ),
    MPI_INIT_FAILED: (
        "Open MPI cannot start its local daemon",
        "Its runtime is incomplete here: it needs its own programs and an ssh client, even on one machine.",
        "Install openmpi-bin and openssh-client, and keep only one MPI on PATH and LD_LIBRARY_PATH.",
    ),
}
_NESTED = (
    "A child process initialises MPI again with the rank that mpirun gave its parent",
    "A Python model or a subprocess that imports tensorrt_llm inherits mpirun's variables, and MPI_Init fails.",
    "With one GPU, start the server directly, without mpirun or the launch script. Otherwise delete the OMPI_ and "
    "PMIX_ variables from os.environ in that model before it imports tensorrt_llm.",
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("mpirun has detected an attempt to run as root.", expect="mpirun refuses to run as root"),
        Example(
            "There are not enough slots available in the system to satisfy the 8\nslots that were requested",
            expect="MPI has too few slots for the 8 ranks that it is asked to start",
        ),
        Example(
            'The application appears to have been direct launched using "srun",',
            expect="MPI cannot initialise under Slurm, because srun gave it no PMIx",
        ),
        Example(
            "It looks like orte_init failed for some reason\n  getting local rank failed\n",
            expect="A child process initialises MPI again with the rank that mpirun gave",
        ),
        Example("  plm_rsh_agent: ssh : rsh\n", expect="Open MPI cannot start its local daemon"),
        Example("MPI_ABORT was invoked on rank 2 in communicator MPI_COMM_WORLD", expect=None),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/553"],
)
def check(subject: Subject) -> Iterator[Problem]:
    for sign, cure in _CURES.items():
        if seen := stopped_by(subject, sign):
            title, why, fix = _NESTED if detail(seen, "nested") else cure
            wanted = detail(seen, "wanted")
            title = title.replace("the ranks", f"the {wanted} ranks") if wanted else title
            sure = sign is not MPI_INIT_FAILED
            yield error(
                certainty=CERTAIN if sure else LIKELY,
                title=title,
                explanation=why,
                fix=fix,
                evidence=seen,
                folds=subject.symptoms(*_CURES),
            )
            return
