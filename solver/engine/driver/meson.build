hot_sources += files(
  'divergence_monitor.cpp',
  'dry_run.cpp',
  'initial_state.cpp',
  'probe_rows.cpp',
  'rounding_monitor.cpp',
  'simulation.cpp',
  'step_batches.cpp',
  'worker_setup.cpp',
)
