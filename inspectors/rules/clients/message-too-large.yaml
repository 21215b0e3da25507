summary: A request or a response is larger than gRPC or the HTTP endpoint allows.
description: >-
  A gRPC channel that you make yourself receives at most 4 MiB. tritonclient raises that to 2 GiB, protobuf's limit.
cases:
  - message: message larger than max ({size} vs. {maximum})
    fails_at: request
    title: A gRPC message of {size} bytes is above the limit of {maximum}
    explanation: A plain gRPC channel receives at most 4 MiB, and no message can exceed 2 GiB.
    fix: >-
      Set grpc.max_receive_message_length and grpc.max_send_message_length to {size} or more on the client's channel and
      on any proxy. Above 2 GiB, send smaller batches or use shared memory.
  - message: --http-max-input-size to increase
    runtime: triton
    fails_at: request
    title: The request is larger than the HTTP endpoint's input limit
    explanation: The limit is 64 MiB unless the launch sets another.
    fix: Raise --http-max-input-size, in bytes, or send smaller batches.
examples:
  - input: >-
      tritonclient.utils.InferenceServerException: [StatusCode.RESOURCE_EXHAUSTED] Received message larger than max
      (6291520 vs. 4194304)
    expect: A gRPC message of 6291520 bytes is above the limit of 4194304
  - input: >-
      tritonclient.utils.InferenceServerException: exceeds the maximum allowed value of 67108864 bytes. Use
      --http-max-input-size to increase the limit.
    expect: The request is larger than the HTTP endpoint's input limit
  - input: 'tritonclient.utils.InferenceServerException: [StatusCode.DEADLINE_EXCEEDED] Deadline Exceeded'
    expect: null
