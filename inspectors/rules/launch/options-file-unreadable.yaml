summary: The server cannot read the file that `--config` names.
description: >-
  The path is the one inside the container, is relative to the server's working directory, and must end in .yaml or
  .yml.
cases:
  - message:
      - text: 'Error: Config file not found: '
        then: (?P<path>\S+)
        runtime: sglang
      - text: 'Unable to read the config file at '
        then: (?P<path>\S+?)\.?(?:\s|$)
        runtime: vllm
    quotes:
      - config
    title: The --config file {path} is not found, or is not valid YAML
    explanation: The server reads it before anything else, from inside its container.
    fix: Mount the file and give its full path there.
  - message:
      - text: 'Error: Config file must be YAML format'
        runtime: sglang
      - text: 'Error: Config file must be of a yaml/yml type'
        runtime: vllm
    quotes:
      - config
    title: The --config file is not YAML
    explanation: The server reads it before anything else, from inside its container.
    fix: Give a file that ends in .yaml or .yml.
examples:
  - input: ERROR Unable to read the config file at /etc/serve.yaml. Check path correctness
    expect: The --config file /etc/serve.yaml is not found
  - input: 'ValueError: Config file must be YAML format, got: .json'
    expect: The --config file is not YAML
  - input: vllm serve org/model --config /etc/serve.yaml
    expect: null
