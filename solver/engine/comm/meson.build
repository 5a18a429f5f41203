hot_sources += files(
  'communicator.cpp',
  'field_gather.cpp',
  'message_channel.cpp',
  'thread_pool.cpp',
)
