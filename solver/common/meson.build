hot_sources += files(
  'atomic_file.cpp',
  'characters.cpp',
  'error.cpp',
  'file.cpp',
  'resources.cpp',
  'text.cpp',
  'text_digest.cpp',
)
