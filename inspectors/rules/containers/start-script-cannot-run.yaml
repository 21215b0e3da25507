summary: The start script was saved with Windows line ends, or is not executable.
description: Git on Windows converts line ends at checkout, so an image that is built there can hold such a script.
cases:
  - message:
      text: ': permission denied'
      pattern: 'exec: \\*"[^"\\]{1,200}\\*": permission denied'
    unless_started: true
    title: The container's entrypoint is not executable
    explanation: The container never starts.
    fix: Run chmod +x on it and rebuild the image, or start it through bash.
  - message:
      text: '.sh: no such file or directory'
      pattern: '^exec \S+\.sh: no such'
    certainty: likely
    unless_started: true
    title: The start script's interpreter is not found, as happens with Windows line ends
    explanation: Its first line names a shell that the image lacks, or ends in a carriage return.
    fix: Convert it with dos2unix, add `*.sh text eol=lf` to .gitattributes, and rebuild any image that holds it.
  - message:
      - text: ': bad interpreter: No such'
        pattern: '(?:^|\^M): bad interpreter'
      - '$''\r'': command not found'
      - 'sh\r'': No such file'
    unless_started: true
    title: The start script has Windows line ends
    explanation: The shell takes each carriage return as part of a word.
    fix: Convert it with dos2unix, add `*.sh text eol=lf` to .gitattributes, and rebuild any image that holds it.
examples:
  - input: 'exec /start.sh: no such file or directory'
    expect: The start script's interpreter is not found
  - input: 'start.sh: line 2: $''\r'': command not found'
    expect: The start script has Windows line ends
  - input: 'bash: ./start.sh: /bin/bash^M: bad interpreter: No such file or directory'
    expect: The start script has Windows line ends
  - input: >-
      docker: Error response from daemon: OCI runtime create failed: exec: "/start.sh": permission denied: unknown.
    expect: The container's entrypoint is not executable
  - input: |
      exec /start.sh: no such file or directory
      INFO:     Application startup complete.
    expect: null
