cold_sources += files(
  'host.cpp',
  'launch.cpp',
)

# launch.cpp looks for the module beside the executable, then in ../lib/halocline.
open_mpi = dependency('ompi-c', method: 'pkg-config', required: get_option('mpi'), include_type: 'system')
mpi_sources = files(
  'mpi_communicator.cpp',
  'mpi_transport.cpp',
)
