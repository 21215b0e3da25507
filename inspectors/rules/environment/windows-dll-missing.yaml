summary: On Windows, a DLL that a module needs is missing or is not on PATH.
description: The DLLs of TensorRT, CUDA and cuDNN lie in folders that their installers do not always add to PATH.
cases:
  - message:
      text: 'DLL load failed while importing '
      then: (?P<module>\w+)
      not_warning: true
    title: A DLL that the module {module} needs is missing, or is of another version
    explanation: Windows names the module that was being imported, and not the DLL.
    fix: >-
      Add the lib folder of that TensorRT version, and the bin folders of CUDA and cuDNN, to PATH. Install the PyTorch
      build that the runtime pins, and for TensorRT-LLM also Microsoft MPI.
  - message:
      text: 'Error: Could not find: '
      then: (?P<library>[\w.-]+\.dll)
    title: The shared library {library} is missing, or is not on the library path
    explanation: Its name says which package and major version it belongs to.
    fix: >-
      Add the lib folder of that TensorRT version, and the bin folders of CUDA and cuDNN, to PATH. Install the PyTorch
      build that the runtime pins, and for TensorRT-LLM also Microsoft MPI.
examples:
  - input: 'ImportError: DLL load failed while importing tensorrt: The specified module could not be found.'
    expect: A DLL that the module tensorrt needs
  - input: 'FileNotFoundError: Could not find: nvonnxparser_10.dll. Is it on your PATH?'
    expect: nvonnxparser_10.dll is missing
  - input: |-
      ValueError: x
      UserWarning: DLL load failed while importing _C: The specified module could not be found.
    expect: null
