summary: A Python model's packed environment cannot be unpacked, or does not suit the backend's stub.
description: >-
  The stub is the process that runs model.py. It is built for one Python version, which an environment that is given in
  `EXECUTION_ENV_PATH` has to share.
sources:
  - https://github.com/triton-inference-server/server/issues/5933
cases:
  - message:
      - should contain an 'activate' script
      - archive_read_open_filename() failed
    runtime: triton
    title: The EXECUTION_ENV_PATH of {model} is not a packed Python environment
    explanation: Triton needs a tar.gz, or its unpacked folder, with bin/activate at the top.
    fix: Pack the environment with conda-pack, and point EXECUTION_ENV_PATH at the result.
    defaults: {model: the model}
  - message:
      - text: 'archive_read_next_header() failed with error code = '
        then: (?:-?\d+,? error message is (?P<problem>[^"|]*[^"|. ]))?
      - text: 'archive_read_data_block() failed with error code = '
        then: (?:-?\d+,? error message is (?P<problem>[^"|]*[^"|. ]))?
      - text: 'archive_write_header() failed with error code = '
        then: (?:-?\d+,? error message is (?P<problem>[^"|]*[^"|. ]))?
      - text: 'archive_write_data_block() failed with error code = '
        then: (?:-?\d+,? error message is (?P<problem>[^"|]*[^"|. ]))?
      - text: 'archive_write_finish_entry() failed with error code = '
        then: (?:-?\d+,? error message is (?P<problem>[^"|]*[^"|. ]))?
    runtime: triton
    title: 'Triton cannot unpack the environment of {model}: {problem}'
    explanation: It unpacks the archive in EXECUTION_ENV_PATH into the temporary folder at each start.
    fix: >-
      Check that the archive is whole and that /tmp has room. Or unpack it yourself, and point EXECUTION_ENV_PATH at
      that folder.
    defaults: {model: the model, problem: the log gives no reason}
  - message:
      - 'triton_python_backend_stub: error while loading shared libraries: libpython'
      - program name = '/opt/tritonserver/backends/python/triton_python_backend_stub
      - 'Internal: ImportError: Error importing numpy'
      - 'Internal: ModuleNotFoundError: No module named ''numpy.'
      - 'Python stub: ImportError: Error importing numpy'
      - 'Python stub: ModuleNotFoundError: No module named ''numpy.'
      - 'for auto-complete: ImportError: Error importing numpy'
      - 'for auto-complete: ModuleNotFoundError: No module named ''numpy.'
      - text: 'stub for auto-complete: ImportError: '
        pattern: 'ImportError: (?:$|(?:\\n)+IMPORTANT)'
    runtime: triton
    title: The Python version of a model's environment is not the one that the backend's stub was built for
    explanation: The stub then cannot load libpython, the standard library or NumPy's compiled parts.
    fix: >-
      Create the environment in EXECUTION_ENV_PATH with the version that python3 --version shows in the image, with
      NumPy in it. Or build triton_python_backend_stub for your version and put it beside config.pbtxt.
  - message:
      text: not found (required by /opt/tritonserver/backends/python/triton_python_backend_stub
      pattern: (?P<symbol>GLIBCXX_[\d.]+)' not found
    runtime: triton
    title: The libstdc++ in a model's conda environment is too old for the backend's stub, which needs {symbol}
    explanation: The environment's libraries come before the image's.
    fix: Run conda install -c conda-forge libstdcxx-ng in it, and pack it again.
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: archive_write_data_block()
      failed with error code = -20, error message is Write failed
    expect: 'Triton cannot unpack the environment of ranker: Write failed'
  - input: >-
      /models/ranker/triton_python_backend_stub: error while loading shared libraries: libpython3.9.so.1.0: cannot
    expect: The Python version of a model's environment is not the one that the
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Internal: Path
      /tmp/python_env_a1/0/bin/activate does not exist. The Python environment should contain an 'activate' script.
    expect: is not a packed Python environment
  - input: >-
      /opt/tritonserver/backends/python/triton_python_backend_stub: /tmp/python_env_a1/0/lib/libstdc++.so.6: version
      `GLIBCXX_3.4.30' not found (required by /opt/tritonserver/backends/python/triton_python_backend_stub)
    expect: which needs GLIBCXX_3.4.30
  - input: |
      name: "tensorrt_llm"
      backend: "python"

      parameters: {
        key: "EXECUTION_ENV_PATH"
        value: { string_value: "$$TRITON_MODEL_DIRECTORY/env.tar.gz" }
      }
    expect: null
