unit_tests += {
  'common': {
    'sources': files(
      'test_containers.cpp',
      'test_text.cpp',
    ),
  },
}
