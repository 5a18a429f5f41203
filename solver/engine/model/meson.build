hot_sources += files(
  'field_table.cpp',
  'field_usage.cpp',
  'formula_table.cpp',
  'ghost_rule.cpp',
  'integrator.cpp',
  'kernel_errors.cpp',
  'model.cpp',
  'point_stencils.cpp',
  'reduction_values.cpp',
  'stability_limit.cpp',
  'stage_table.cpp',
)
