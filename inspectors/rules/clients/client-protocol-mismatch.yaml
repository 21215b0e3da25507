summary: A client's protocol or address does not suit the port that it calls.
description: >-
  By default Triton serves HTTP on 8000, gRPC on 8001 and metrics on 8002, all without TLS. Go's and Java's gRPC clients
  take the start of an HTTP/1 reply for a frame, and complain of that.
sources:
  - https://github.com/isarsoft/yolov4-triton-tensorrt/issues/15
cases:
  - message:
      - Trying to connect an http1.x server
      - 'reading server preface: http2: frame too large'
      - text: First received frame was not SETTINGS
        pattern: SETTINGS.{0,40}48545450
      - text: ':8000: Socket closed'
        pattern: 'failed to connect to all addresses.{0,200}:8000: Socket closed'
    fails_at: request
    title: A gRPC client is calling an HTTP/1 port
    explanation: Triton serves HTTP on port 8000 and gRPC on 8001. A proxy in between has to speak HTTP/2.
    fix: >-
      Connect to port 8001, or to the host port that is mapped to it; for a TLS proxy, pass ssl=True. For 8000, use
      tritonclient.http.
  - message:
      - url should not include the scheme
      - text: DNS resolution failed for http
        pattern: (?:InferenceServerException|GRPC client failed).{0,60}DNS resolution failed for https?://
    runtime: triton
    fails_at: request
    title: The client's url begins with http:// or https://
    explanation: tritonclient takes only a host and a port.
    fix: Remove the scheme, as in url="localhost:8000", and pass ssl=True for TLS.
  - message:
      text: Ssl handshake failed
      pattern: (?:InferenceServerException|GRPC client failed).{0,300}WRONG_VERSION_NUMBER
    runtime: triton
    fails_at: request
    title: The client uses TLS, but the port does not
    explanation: Triton's gRPC port is plain unless it is started with --grpc-use-ssl.
    fix: Pass ssl=False, or start the server with --grpc-use-ssl, a certificate and a key.
examples:
  - input: >-
      tritonclient.utils.InferenceServerException: [StatusCode.UNAVAILABLE] failed to connect to all addresses; Trying
      to connect an http1.x server
    expect: A gRPC client is calling an HTTP/1 port
  - input: 'tritonclient.utils.InferenceServerException: url should not include the scheme'
    expect: The client's url begins with http:// or https://
  - input: >-
      tritonclient.utils.InferenceServerException: [StatusCode.UNAVAILABLE] failed to connect to all addresses; last
      error: UNKNOWN: ipv4:127.0.0.1:8001: Ssl handshake failed: SSL_ERROR_SSL: error:100000f7:SSL
      routines:OPENSSL_internal:WRONG_VERSION_NUMBER
    expect: The client uses TLS, but the port does not
  - input: 'tritonclient.utils.InferenceServerException: [StatusCode.UNAVAILABLE] failed to connect to all addresses'
    expect: null
