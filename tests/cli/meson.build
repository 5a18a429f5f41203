unit_tests += {
  'arguments': {
    'sources': files(
      'test_arguments.cpp',
    ),
  },
}

write_report = executable('write_report', 'write_report.cpp', dependencies: halocline, override_options: unoptimized)
faults = shared_module('faults', 'faults.cpp',
  dependencies: [opencl.partial_dependency(compile_args: true), dependency('dl')])

# Debian's packages serve the system's Python, which need not be the first on PATH.
python = find_program('/usr/bin/python3', 'python3')

# The suites that build the most OpenCL programs start first.
suite_priorities = {
  'test_docs.py': 1,
  'test_examples.py': 2,
  'test_heat_and_wave.py': 1,
  'test_kernels.py': 3,
  'test_mpi.py': 2,
  'test_nonlinear.py': 1,
  'test_shipped_bits.py': 2,
  'test_stepping.py': 1,
  'test_time_step.py': 1,
}

# Meson sees a new file at the next `meson setup --reconfigure`, which bootstrap.sh runs.
suites = run_command('sh', '-c', 'cd "$0" && ls test_*.py', meson.current_source_dir(), check: true).stdout().split()
foreach suite : suites
  test(suite, python,
    args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', files(suite)],
    env: {'HALOCLINE_SOLVER': solver.full_path()},
    depends: [solver, fake_driver, faults, no_locks, random_repartition, write_report],
    suite: 'cli',
    priority: suite_priorities.get(suite, 0),
    timeout: test_timeout_seconds)
endforeach
