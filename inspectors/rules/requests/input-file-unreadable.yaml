summary: Edge-LLM's `llm_inference` cannot read its input file, or an image that the file names.
description: The file is JSON in Edge-LLM's own format. Relative paths count from the working directory.
cases:
  - message:
      - '''requests'' array not found in input file'
      - Each request must be an object with 'messages' key
      - Each request object must contain a 'messages' array
      - Each message must have 'role' and 'content' fields
      - Each content item must have a 'type' field
      - Content type must be 'text', 'image'
      - Message content must be a string or an array
      - No valid requests found in input file
    runtime: edge-llm
    fails_at: request
    title: The input file is not in the form that llm_inference reads
    explanation: >-
      The file must be JSON with a requests array. Each request has messages, and each message a role and a content: a
      string, or a list of items whose type is text, image, audio or video. OpenAI's image_url is not read.
    fix: Correct the part that the message names. An image is an item with type image, and its path under image.
  - message:
      - text: 'Failed to open input file: '
        generic: true
      - text: 'Failed to parse input file {:word} with error: '
        generic: true
    runtime: edge-llm
    fails_at: request
    title: The input file cannot be opened, or is not valid JSON
    explanation: A relative path counts from the folder where llm_inference is run.
    fix: Give --inputFile an absolute path, and check the file with python -m json.tool.
  - message:
      text: 'Failed to load image: {path:word} - '
      generic: true
    runtime: edge-llm
    fails_at: request
    title: The image {path} cannot be read
    explanation: >-
      An image must be a local file in a common format such as JPEG or PNG. A relative path counts from the folder where
      llm_inference is run, not from the input file.
    fix: Give the image's absolute path on the device.
examples:
  - input: '[15:34:05.597] [ERROR] [llm_inference.cpp:66:main] No valid requests found in input file.'
    expect: not in the form that llm_inference reads
  - input: '[15:34:05.597] [ERROR] [llm_inference.cpp:66:main] Failed to open input file: input.json'
    expect: Give --inputFile an absolute path
  - input: '[15:34:05.597] [ERROR] [llm_inference.cpp:66:main] Failed to load image: images/cat.jpg - can''t fopen'
    expect: The image images/cat.jpg cannot be read
  - input: 'ValueError: Failed to open input file: input.json'
    expect: null
