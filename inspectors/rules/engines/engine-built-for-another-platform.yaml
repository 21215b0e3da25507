summary: The engine was built on another operating system or CPU architecture than the one that loads it.
description: TensorRT writes the platform into the engine, and refuses to load it on any other.
cases:
  - message: Platform specific tag mismatch detected
    title: The engine was built on another platform than the one that loads it
    explanation: An engine does not carry over between Linux and Windows, or between x86 and Arm.
    fix: Rebuild the engine on the machine, or in the container, that serves it.
examples:
  - input: '[TRT] [E] Error Code 1: Serialization (Platform specific tag mismatch detected.)'
    expect: built on another platform
  - input: '[TRT] [E] Error Code 1: Serialization (Magic tag does not match)'
    expect: null
