summary: The script that creates the engine does not suit the way that its workers are started.
description: >-
  A forked worker cannot use CUDA once its parent has. A spawned worker imports the script again, so the script must not
  create the engine at its top level.
cases:
  - message: Cannot re-initialize CUDA in forked subprocess
    title: CUDA was initialised before the workers were forked
    explanation: A forked process cannot use its parent's CUDA context. An import or a torch.cuda call has created one.
    fix: >-
      Use the spawn start method: VLLM_WORKER_MULTIPROC_METHOD=spawn for vLLM, or
      multiprocessing.set_start_method("spawn"), with the script's code under if __name__ == "__main__". Or make no CUDA
      call before the engine is created.
  - message:
      - An attempt has been made to start a new process before
      - The main script or module attempted to spawn new MPI worker
    title: The script creates the engine without an if __name__ == "__main__" guard
    explanation: Each spawned worker imports the script again, and so tries to start workers of its own.
    fix: Move the code that creates and uses the engine under if __name__ == "__main__":.
  - message: daemonic processes are not allowed to have children
    title: The engine is created in a daemon process, which may not start workers
    explanation: The workers of multiprocessing.Pool, Celery and some web servers are daemons.
    fix: Create the engine in the main process or in one started with daemon=False, or run it as a server of its own.
examples:
  - input: >-
      RuntimeError: Cannot re-initialize CUDA in forked subprocess. To use CUDA with multiprocessing, you must use
    expect: CUDA was initialised before the workers were forked
  - input: |
      RuntimeError:
              An attempt has been made to start a new process before the
    expect: The script creates the engine without an if __name__ == "__main__"
  - input: 'AssertionError: daemonic processes are not allowed to have children'
    expect: The engine is created in a daemon process, which may not start workers
  - input: 'huggingface/tokenizers: The current process just got forked, after parallelism has already been used.'
    expect: null
