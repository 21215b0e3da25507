summary: A gRPC client cannot connect to Triton.
description: A failed connection has many causes, so it is only a warning, and comes after any error that explains it.
cases:
  - message:
      text: failed to connect to all addresses
      pattern: '(?:InferenceServerException|GRPC client failed).{0,60}failed to connect to all addresses(?:; last error: \w+: ipv\d:(?P<address>\S+): )?'
      runtime: triton
      generic: true
    runtime: triton
    severity: warning
    certainty: possible
    title: The gRPC client cannot connect to {address}
    explanation: Nothing there answers gRPC. It is often the HTTP port, or a server that has not finished starting.
    fix: >-
      Use the gRPC port, 8001, and publish it with -p 8001:8001. From another container use the server's name, not
      localhost, and unset http_proxy.
    defaults: {address: the server}
examples:
  - input: 'tritonclient.utils.InferenceServerException: [StatusCode.UNAVAILABLE] failed to connect to all addresses'
    expect: The gRPC client cannot connect to the server
  - input: >-
      tritonclient.utils.InferenceServerException: [StatusCode.UNAVAILABLE] failed to connect to all addresses; Trying
      to connect an http1.x server
    expect: null
