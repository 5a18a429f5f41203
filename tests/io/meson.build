unit_tests += {
  'plugin_migration': {
    'sources': files(
      'test_plugin_migration.cpp',
    ),
  },
  'readers': {
    'sources': files(
      'test_readers_binary.cpp',
      'test_readers_text.cpp',
    ),
  },
  'writers': {
    'sources': files(
      'test_digest.cpp',
      'test_writers.cpp',
    ),
  },
}

no_locks = shared_module('no_locks', 'no_locks.cpp', dependencies: dependency('dl'))
