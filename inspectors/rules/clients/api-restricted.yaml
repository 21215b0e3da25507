summary: Triton restricts part of its API, and the call lacks the header that opens it.
description: The flag that restricts it names both the header and its value.
cases:
  - message: is restricted, expecting header '{name:word}'
    runtime: triton
    fails_at: request
    title: This part of the API is restricted, and the call lacks the header {name}
    explanation: The server was started with --http-restricted-api or --grpc-restricted-protocol.
    fix: Send the header {name} with the value from that flag. Health probes need it too, if health is restricted.
examples:
  - input: 'tritonclient.utils.InferenceServerException: This API is restricted, expecting header ''admin-key'''
    expect: lacks the header admin-key
  - input: tritonserver --model-repository /models --http-restricted-api=model-repository:admin-key=x
    expect: null
