summary: The installed Transformers is newer than this release of the runtime can work with.
description: >-
  Old releases set no upper bound on it, so a fresh install of one takes a Transformers that came out long after.
cases:
  - message:
      - text: '''{kind:word}'' is already used by a Transformers config'
        generic: true
      - text: ' is already used by a Transformers model'
        pattern: \.(?P<kind>\w+)'>' is already used by a Transformers model
        generic: true
    title: The installed transformers version is too new for the runtime
    explanation: Both register a config named {kind}.
    fix: Upgrade the runtime, or downgrade transformers to the version that this release pins.
    folds_earlier_errors: true
examples:
  - input: 'ValueError: ''ovis'' is already used by a Transformers config, pick another name.'
    expect: transformers version is too new
  - input: 'ValueError: ''<class ''sglang.srt.configs.NewConfig''>'' is already used by a Transformers model.'
    expect: transformers version is too new
  - input: 'ValueError: ''ovis'' is already used by another plugin, pick another name.'
    expect: null
