summary: Trial Engine cannot share the attention heads among its GPUs.
description: A made-up rule. The tests drop this file into a copy of `inspectors/rules/`.
cases:
  - message: cannot deal {heads} heads to {gpus} GPUs
    runtime: trial-engine
    title: The {heads} heads do not divide by {gpus} GPUs
    explanation: Each GPU takes the same number of heads.
    fix: Set --split to a divisor of {heads}.
