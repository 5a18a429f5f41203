hot_sources += files(
  'program.cpp',
)

cold_sources += files(
  'discovery.cpp',
  'probe.cpp',
  'quirks.cpp',
  'ranking.cpp',
  'selection.cpp',
)
