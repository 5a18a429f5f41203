hot_sources += files(
  'field_output.cpp',
  'grid_distance.cpp',
  'recorder.cpp',
)

cold_sources += files(
  'batch_history.cpp',
  'batch_jobs.cpp',
  'checkpoint.cpp',
  'plugin_migration.cpp',
  'problem_record.cpp',
  'refinement.cpp',
  'restart_state.cpp',
  'run.cpp',
  'task_queue.cpp',
)
