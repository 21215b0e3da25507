summary: A process tries to listen on an address that its machine or container does not have.
description: >-
  It is another node's address, a cloud's public address, or the host's address seen from a container's own network.
sources:
  - https://github.com/vllm-project/vllm/pull/35429
  - https://github.com/ai-dynamo/dynamo/issues/2706
cases:
  - message:
      - text: 'ZMQError: Cannot assign requested address'
        then: '(?: \(addr=''tcp://(?P<address>[\w.-]{1,80}):)?'
      - text: while attempting to bind on address
        pattern: Errno 99\].*address \('(?P<address>[\w.-]{1,80})'
    title: 'The server cannot listen on {address}: no interface here has it'
    explanation: A process can bind only to its own machine's addresses, and in a container only to the container's.
    fix: >-
      Give each node an address that ip addr shows on it, or 0.0.0.0 for --host. Run containers that span nodes with
      --network host, and start the head's command only on the node that has the head's address.
    defaults: {address: its address}
examples:
  - input: 'zmq.error.ZMQError: Cannot assign requested address (addr=''tcp://10.0.0.4:13345'')'
    expect: 'The server cannot listen on 10.0.0.4: no interface here has it'
  - input: 'ERROR: [Errno 99] error while attempting to bind on address (''10.0.0.4'', 8000): cannot assign requested'
    expect: 'The server cannot listen on 10.0.0.4: no interface here has it'
  - input: |-
      vllm serve org/model
      [W socket.cpp:697] Cannot connect (errno: 99 - Cannot assign requested address).
    expect: null
