plugin = declare_dependency(
  link_with: static_library('plugin',
    'accumulators.cpp', 'build_log.cpp', 'conditionals.cpp', 'conversions.cpp', 'directives.cpp', 'hints.cpp',
    'hooks.cpp', 'includes.cpp', 'macros.cpp', 'names.cpp', 'operations.cpp', 'outline.cpp', 'plugin.cpp',
    'spelling.cpp', 'tokens.cpp', 'uninitialized.cpp', 'usage.cpp',
    dependencies: common),
  dependencies: common)
