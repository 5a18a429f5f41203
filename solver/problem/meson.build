hot_sources += files(
  'formula.cpp',
  'formula_bounds.cpp',
  'formula_functions.cpp',
  'plugin.cpp',
  'problem.cpp',
  'signal.cpp',
)
