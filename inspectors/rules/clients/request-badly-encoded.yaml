summary: Triton cannot take a request's body apart.
description: >-
  The JSON, the sizes of the binary tensors behind it, or the lengths before its strings are wrong. It mostly happens to
  clients that build the body themselves.
cases:
  - message: 'failed to parse the request JSON buffer: '
    runtime: triton
    fails_at: request
    title: The request's body is not JSON
    explanation: >-
      The body is empty, a shell has removed its quotes, or binary tensors follow it without the header that says where
      the JSON ends.
    fix: >-
      Put the JSON in a file and send it with curl -d @FILE. With binary tensors, set Inference-Header-Content-Length to
      the JSON's size in bytes.
  - message:
      - must specify valid 'Infer-Header-Content-Length' in request header
      - unexpected additional input data for model
      - 'unexpected size for input ''{:word}'', expecting '
      - 'unexpected size for request JSON, expecting '
      - inference header size should be in range
    runtime: triton
    fails_at: request
    title: The sizes that the request declares do not match the binary data that follows its JSON
    explanation: >-
      Inference-Header-Content-Length is the JSON's size, and each input's binary_data_size that of its bytes.
    fix: Set both to the real sizes, or let tritonclient build the body with generate_request_body.
  - message:
      - incomplete string length indicator for inference input '{tensor:word}'
      - expected {} string elements for inference input '{tensor:word}'
    runtime: triton
    fails_at: request
    title: The strings of the BYTES input {tensor} are not encoded as Triton expects
    explanation: >-
      In binary form each string follows its length, as four little-endian bytes, and the shape counts strings, not
      characters.
    fix: Build the tensor from a NumPy array of dtype object, and take the shape from that array.
  - message:
      - All input dimensions should be specified for input '{tensor:word}'
      - 'invalid shape for input ''{tensor:word}'': shape {:text} contains one or more invalid dimensions'
    runtime: triton
    fails_at: request
    title: The request gives {tensor} a shape with a negative dimension
    explanation: -1 means any size in config.pbtxt only. A request states its real sizes.
    fix: Take the shape from the array that is sent, the batch dimension included.
  - message: input '{tensor:word}' already exists in request
    runtime: triton
    fails_at: request
    title: The request has the input {tensor} twice
    explanation: This happens when a client adds to one list of inputs for every call.
    fix: Make a new list of inputs for each request.
  - message:
      - Raw request must only have 1 input
      - The shape of the raw input '
      - For BYTE datatype raw input '
    runtime: triton
    fails_at: request
    title: The request is taken for raw bytes, and the model's input cannot be worked out from them
    explanation: >-
      Inference-Header-Content-Length: 0 says that there is no JSON, which suits only a model with one input and at most
      one dimension of variable size.
    fix: Send the JSON header with names and shapes, and set that length to its size.
examples:
  - input: >-
      tritonclient.utils.InferenceServerException: failed to parse the request JSON buffer: The document is empty. at 0
    expect: body is not JSON
  - input: 'tritonclient.utils.InferenceServerException: unexpected additional input data for model ''ranker'''
    expect: do not match the binary data
  - input: >-
      tritonclient.utils.InferenceServerException: expected 1 string elements for inference input 'TEXT' for model 'm',
      got 0
    expect: the BYTES input TEXT
  - input: >-
      tritonclient.utils.InferenceServerException: All input dimensions should be specified for input 'IDS' for model
      'ranker', got [-1,128]
    expect: gives IDS a shape with a negative dimension
  - input: 'tritonclient.utils.InferenceServerException: input ''IDS'' already exists in request'
    expect: has the input IDS twice
  - input: >-
      tritonclient.utils.InferenceServerException: Raw request must only have 1 input (found 1) to be deduced but got 2
      inputs in 'ranker' model configuration
    expect: taken for raw bytes
  - input: 'tritonclient.utils.InferenceServerException: Request for unknown model: ''m'' is not found'
    expect: null
