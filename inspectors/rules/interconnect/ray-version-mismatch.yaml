summary: This node's Ray or Python version differs from the Ray cluster's.
description: Ray compares both when a process joins, and refuses it if either differs.
supersedes: [ray-cluster-unreachable]
cases:
  - message: 'Version mismatch: The cluster was started with'
    title: This node's Ray or Python version differs from the cluster's
    explanation: Ray needs both to be the same on every node.
    fix: Use one image or environment on all nodes.
examples:
  - input: |
      RuntimeError: Version mismatch: The cluster was started with:
          Ray: 2.9.0
    expect: This node's Ray or Python version differs from the cluster's
  - input: 'ConnectionError: Could not find any running Ray instance. Please specify the one to connect to'
    expect: null
