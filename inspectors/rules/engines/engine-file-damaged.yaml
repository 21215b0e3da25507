summary: The file is not a whole TensorRT engine.
description: >-
  It was cut off by a full disk or an interrupted copy, is a Git LFS pointer, or is another format under an engine's
  name. Some exporters put their own metadata before the engine, and a far older TensorRT wrote another header.
cases:
  - message:
      - Magic tag does not match
      - header.magicTag == kEXPECTED_MAGIC_TAG
      - header.size == blobSize
      - Size specified in header does not match archive size
    certainty: likely
    title: The file is not a whole engine of this TensorRT version
    explanation: >-
      Its header is wrong. It is cut off, is a Git LFS pointer or an ONNX file, has an exporter's metadata in front, or
      comes from a very different TensorRT version.
    fix: >-
      Compare its size with the original's. Rebuild it in the container that serves it, with trtllm-build or with
      trtexec --saveEngine, and copy it again.
examples:
  - input: >-
      E0102 10:00:00.000001 7 logging.cc:40] Serialization assertion magicTagRead == kMAGIC_TAG failed.Magic tag does
      not match
    expect: not a whole engine
  - input: E0102 10:00:00.000001 7 logging.cc:40] Serialization assertion failed.Version tag does not match
    expect: null
