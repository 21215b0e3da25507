summary: Open MPI will not start the ranks.
description: >-
  It refuses to run as root or with more ranks than CPU cores, and cannot initialise under `srun` without PMIx.
  Importing TensorRT-LLM initialises MPI, so this stops single-GPU commands too.
cases:
  - message: has detected an attempt to run as root
    title: mpirun refuses to run as root
    explanation: Open MPI does that by default, and containers usually run as root.
    fix: Add --allow-run-as-root, or set OMPI_ALLOW_RUN_AS_ROOT=1 and OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1.
  - message:
      - text: not enough slots available in the system
        then: '(?: to satisfy the (?P<wanted>\d+))?'
      - which are allocated for this job are already filled
      - 'MPI_ERR_SPAWN: could not'
    title: MPI has too few slots for the {wanted} ranks
    explanation: >-
      A slot is a physical CPU core or a task of the Slurm job, not a GPU. Workers that are spawned need slots too.
    fix: Add --oversubscribe to mpirun, or set OMPI_MCA_rmaps_base_oversubscribe=1. Or give the job more CPUs or tasks.
    defaults: {wanted: requested}
  - message:
      - have been direct launched using "srun"
      - OMPI was not built with SLURM
      - text: 'OPAL ERROR: '
        then: (?:Unreachable|Not initialized) in file \w*(?:pmix|ext)
    title: MPI cannot initialise under Slurm, because srun gave it no PMIx
    explanation: Open MPI sees Slurm's variables and expects its process manager, even for one process.
    fix: >-
      Launch with srun --mpi=pmix. Or, inside the job, put mpirun -n 1 --oversubscribe --allow-run-as-root before the
      command, or unset the SLURM_ and PMI variables.
    folds:
      - getting local rank failed
  - message:
      - text: 'plm_rsh_agent: ssh'
        generic: true
      - text: Unable to start a daemon on the local node
        generic: true
    certainty: likely
    title: Open MPI cannot start its local daemon
    explanation: 'Its runtime is incomplete here: it needs its own programs and an ssh client, even on one machine.'
    fix: Install openmpi-bin and openssh-client, and keep only one MPI on PATH and LD_LIBRARY_PATH.
examples:
  - input: mpirun has detected an attempt to run as root.
    expect: mpirun refuses to run as root
  - input: |-
      There are not enough slots available in the system to satisfy the 8
      slots that were requested
    expect: too few slots for the 8 ranks
  - input: The application appears to have been direct launched using "srun",
    expect: MPI cannot initialise under Slurm, because srun gave it no PMIx
  - input: "  plm_rsh_agent: ssh : rsh\n"
    expect: Open MPI cannot start its local daemon
  - input: MPI_ABORT was invoked on rank 2 in communicator MPI_COMM_WORLD
    expect: null
