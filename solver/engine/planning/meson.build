hot_sources += files(
  'array_layout.cpp',
  'cpu_cost_model.cpp',
  'decomposition.cpp',
  'gpu_cost_model.cpp',
  'kernel_config.cpp',
  'kernel_selection.cpp',
  'load_balancer.cpp',
  'memory_estimate.cpp',
  'partition.cpp',
  'tiling.cpp',
  'worker_spec.cpp',
)
