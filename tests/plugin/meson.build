unit_tests += {
  'plugin': {
    'sources': files(
      'test_accumulators.cpp',
      'test_loading.cpp',
      'test_mistakes.cpp',
      'test_usage.cpp',
    ),
  },
}
