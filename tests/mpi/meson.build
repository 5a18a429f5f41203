unit_tests += {
  'host': {
    'sources': files(
      'test_host.cpp',
    ),
  },
}

# An executable looks for the MPI module in its own directory.
mpi_module_copies = []
foreach module : mpi_modules
  mpi_module_copies += custom_target(input: module, output: '@PLAINNAME@', command: ['cp', '@INPUT@', '@OUTPUT@'])
endforeach
random_repartition = executable('random_repartition', 'random_repartition.cpp',
  dependencies: halocline,
  link_depends: mpi_module_copies,
  override_options: unoptimized)
