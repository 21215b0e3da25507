summary: One gevent-based client is used from several threads.
description: tritonclient.http is built on gevent, whose connections belong to the thread that made them.
cases:
  - message: 'greenlet.error: cannot switch to a different thread'
    fails_at: request
    title: One gevent-based client, such as tritonclient.http, is used from several threads
    explanation: Its connections belong to the thread that made them.
    fix: Create one InferenceServerClient in each thread, or use tritonclient.grpc.
examples:
  - input: 'greenlet.error: cannot switch to a different thread (which happens to have exited)'
    expect: is used from several threads
  - input: 'tritonclient.utils.InferenceServerException: Request timeout expired'
    expect: null
