hot_sources += files(
  'formula.cpp',
  'formula_bounds.cpp',
  'formula_functions.cpp',
)

cold_sources += files(
  'boundaries.cpp',
  'condition.cpp',
  'fields.cpp',
  'float_range.cpp',
  'formula_grammar.cpp',
  'grid.cpp',
  'ini.cpp',
  'inputs.cpp',
  'mask.cpp',
  'parameters.cpp',
  'points.cpp',
  'problem.cpp',
  'run_settings.cpp',
  'settings.cpp',
  'values.cpp',
  'words.cpp',
)
