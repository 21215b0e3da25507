summary: A further node of a data-parallel server cannot join the first one.
description: >-
  In vLLM the first node runs the API server. Each other node runs with `--headless`, and connects to the first one's
  address and RPC port.
cases:
  - message: Did not receive response from front-end process
    runtime: vllm
    certainty: likely
    last_resort: true
    title: The engine could not reach the API server's process within 5 minutes
    explanation: >-
      With data parallelism over nodes, the head is not up yet, or its address or port differs or is blocked.
    fix: >-
      Give every node the same --data-parallel-address and --data-parallel-rpc-port, open that port, and start the nodes
      together.
  - message: must use --headless unless in external or hybrid
    runtime: vllm
    title: A further data-parallel node was started without --headless
    explanation: With vLLM's own load balancing, only the first node runs an API server.
    fix: Add --headless and --data-parallel-start-rank on every node but the first.
examples:
  - input: 'RuntimeError: Did not receive response from front-end process within 5 minutes'
    expect: The engine could not reach the API server's process within 5 minutes
  - input: 'RuntimeError: Remote engine 1 must use --headless unless in external or hybrid dp lb mode'
    expect: A further data-parallel node was started without --headless
  - input: vllm serve org/model --headless --data-parallel-size 2 --data-parallel-start-rank 1
    expect: null
