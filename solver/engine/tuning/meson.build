hot_sources += files(
  'autotuner.cpp',
  'search_space.cpp',
  'tuning_session.cpp',
)
cold_sources += files('tuning_cache.cpp')
