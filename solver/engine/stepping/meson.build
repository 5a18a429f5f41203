hot_sources += files(
  'forcing.cpp',
  'forcing_set.cpp',
  'forcing_site.cpp',
  'polyline.cpp',
  'rounding_estimate.cpp',
  'schedule.cpp',
  'steady_state.cpp',
)
