summary: A package uses type syntax that this Python version does not have.
description: '`list[int]` needs Python 3.9, and `int | None` needs 3.10.'
cases:
  - message:
      - '''type'' object is not subscriptable'
      - 'unsupported operand type(s) for |: ''type'''
    certainty: likely
    title: This Python version is too old for the installed packages
    explanation: One of them uses type annotations that Python 3.8 and 3.9 cannot evaluate.
    fix: Create a new environment with Python 3.10 or later, such as 3.12, and install the runtime there.
examples:
  - input: 'TypeError: unsupported operand type(s) for |: ''type'' and ''NoneType'''
    expect: This Python version is too old for the installed packages
  - input: 'TypeError: ''NoneType'' object is not subscriptable'
    expect: null
