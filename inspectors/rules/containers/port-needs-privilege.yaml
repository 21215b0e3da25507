summary: The server may not listen on a port below 1024.
description: Linux keeps those ports for root and for programs with the capability CAP_NET_BIND_SERVICE.
cases:
  - message:
      text: error while attempting to bind on address (
      then: '''[^'']{0,60}'', (?P<port>\d{1,3}|10[01]\d|102[0-3])\b.{0,30}[Pp]ermission denied'
    quotes: [fact.listen_port]
    title: The server's user may not listen on port {port}
    explanation: Ports below 1024 need root, or the capability CAP_NET_BIND_SERVICE.
    fix: Set --port to 8000. Clients must then use that port, unless -p {port}:8000 or a Service forwards to it.
examples:
  - input: |
      ERROR:    [Errno 13] error while attempting to bind on address ('0.0.0.0', 80): permission denied
    expect: The server's user may not listen on port 80
  - input: |
      vllm serve org/model
      ERROR:    [Errno 13] error while attempting to bind on address ('0.0.0.0', 8000): permission denied
    expect: null
