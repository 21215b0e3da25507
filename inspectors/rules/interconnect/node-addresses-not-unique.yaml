summary: vLLM's workers report IP addresses that do not match Ray's nodes one to one.
description: Each worker detects its own address unless `VLLM_HOST_IP` gives it one.
cases:
  - message: Every node should have a unique IP address
    runtime: vllm
    quotes: [VLLM_HOST_IP]
    title: The workers' IP addresses do not match the cluster's nodes one to one
    explanation: A node has several network interfaces, or two nodes were given one address.
    fix: >-
      Set VLLM_HOST_IP on each node to that node's own address before ray start, and pass the same address as
      --node-ip-address.
examples:
  - input: 'RuntimeError: Every node should have a unique IP address. Got 2 nodes with node ids'
    expect: Set VLLM_HOST_IP on each node
  - input: VLLM_HOST_IP=10.0.0.2 vllm serve org/model --distributed-executor-backend ray
    expect: null
