unit_tests += {
  'balancing': {
    'sources': files(
      'solve.cpp',
      'test_balancing.cpp',
    ),
    'env': {'POCL_DEVICES': 'pthread pthread'},
    'suite': 'workers',
  },
  'nvidia_ptx': {
    'sources': files(
      'solve.cpp',
      'test_nvidia_ptx.cpp',
    ),
  },
  'program_source': {
    'sources': files(
      'solve.cpp',
      'test_program_source.cpp',
    ),
  },
  'same_bits': {
    'sources': files(
      'solve.cpp',
      'test_same_bits.cpp',
      'trial.cpp',
    ),
    'env': {'POCL_DEVICES': 'pthread pthread', 'HALOCLINE_DEVICES': '0 1'},
    'priority': 3,
    'suite': 'workers',
  },
  'switching': {
    'sources': files(
      'solve.cpp',
      'test_switching.cpp',
    ),
    'priority': 1,
    'suite': 'workers',
  },
  'workers': {
    'sources': files(
      'solve.cpp',
      'test_planning.cpp',
      'test_thread_pool.cpp',
      'test_tuner.cpp',
    ),
    'suite': 'workers',
  },
}
