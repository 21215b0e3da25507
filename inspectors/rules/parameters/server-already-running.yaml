summary: '`launch_triton_server.py` refuses to start while another tritonserver runs.'
description: The script starts the server in the background and returns.
cases:
  - message: tritonserver process(es) already found with PID
    runtime: tensorrt-llm
    title: launch_triton_server.py found a tritonserver that is still running
    explanation: The script returns while its server runs on, so an earlier start is easy to miss.
    fix: Stop the processes that the message lists, or pass --force to run a second server on other ports.
examples:
  - input: 'RuntimeError: tritonserver process(es) already found with PID(s): 81.'
    expect: a tritonserver that is still running
  - input: python3 scripts/launch_triton_server.py --model_repo repo --force
    expect: null
