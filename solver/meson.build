# Each directory adds its sources to these lists. Meson precompiles a header once per target and sets flags per target,
# so there is one library for each optimization level, not one for each directory.
hot_sources = []  # run per cell, per value or per time step
cold_sources = []  # run a few times per process

subdir('cli')
subdir('common')
subdir('config')
subdir('devices')
subdir('engine')
subdir('io')
subdir('mpi')
subdir('plugin')
subdir('problem')
subdir('report')
subdir('run')

solver_dependencies = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: [
    boost,
    dependency('dl'),
    fmt,
    hdf5,
    json,
    opencl,
    png,
    pugixml,
    threads,
    xxhash,
  ])

# At -O2, GCC vectorizes the loops that check and convert values only with -ftree-vectorize.
hot_library = static_library('hot', hot_sources,
  cpp_args: '-ftree-vectorize',
  cpp_pch: 'pch/solver_pch.hpp',
  dependencies: solver_dependencies)
cold_library = static_library('cold', cold_sources,
  cpp_args: '-Wno-overlength-strings',  # the embedded report page
  cpp_pch: 'pch/cold_pch.hpp',
  dependencies: solver_dependencies,
  override_options: ['optimization=g'])

mpi_modules = []
if open_mpi.found()
  mpi_modules += shared_library('halocline_mpi', mpi_sources,
    cpp_args: '-DOMPI_SKIP_MPICXX',
    link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'mpi/module.map',
    link_depends: 'mpi/module.map',
    dependencies: [open_mpi, threads],
    install: true,
    install_dir: 'lib/halocline')
endif

halocline = declare_dependency(link_with: [hot_library, cold_library], dependencies: solver_dependencies)

# The linker keeps the first copy of each template instantiation. `link_whole` puts the optimized copies first.
solver = executable('solver', 'main.cpp',
  cpp_args: '-DHALOCLINE_VERSION="@0@"'.format(meson.project_version()),
  link_whole: hot_library,
  link_depends: mpi_modules,  # so that building this target alone also builds the module
  dependencies: halocline,
  install: true)

subdir('shell')
