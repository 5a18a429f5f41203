hot_sources += files(
  'plugin_bindings.cpp',
  'problem_declarations.cpp',
  'program_source.cpp',
  'source_builder.cpp',
  'sweep_macros.cpp',
)
