# The build directory may lie outside the checkout, as it does under `meson dist`.
add_test_setup('checkout', env: {'HALOCLINE_HOME': meson.project_source_root(), 'HALOCLINE_TUNING': 'off'},
  is_default: true)

test_includes = include_directories('.')
test_timeout_seconds = 1800
# Test code takes longer to optimize than to run.
unoptimized = ['optimization=0']

# Each entry NAME becomes the executable test_NAME, which runs all its cases: no filter can leave one out.
# Keys: 'sources', and optionally 'env', 'suite' and 'priority'. The longest tests have the highest priority, so that
# they start first and no core is idle at the end.
unit_tests = {}

subdir('common')
subdir('io')
subdir('plugin')
subdir('config')
subdir('devices')
subdir('engine')
subdir('mpi')
subdir('cli')
subdir('bench')
if get_option('fuzz')
  subdir('fuzz')
endif

fs = import('fs')
unit_test_sources = []
listed_file_names = []
foreach name, unit_test : unit_tests
  unit_test_sources += unit_test['sources']
  foreach source : unit_test['sources']
    listed_file_names += fs.name(source)
  endforeach
endforeach
foreach path : run_command('sh', '-c', 'cd "$0" && ls */test_*.cpp', meson.current_source_dir(), check: true).stdout().split()
  assert(fs.name(path) in listed_file_names, 'tests/@0@ is in no entry of unit_tests, so it would not run'.format(path))
endforeach

# One target compiles the sources of all executables, so that they share one precompiled header.
unit_test_objects = static_library('unit_tests', unit_test_sources,
  cpp_pch: 'pch/tests_pch.hpp',
  dependencies: solver_dependencies,
  override_options: unoptimized)
test_main = static_library('test_main', 'main.cpp', override_options: unoptimized)

foreach name, unit_test : unit_tests
  test(name,
    executable('test_' + name, objects: unit_test_objects.extract_objects(unit_test['sources']),
      link_whole: test_main, dependencies: halocline),
    env: unit_test.get('env', {}),
    priority: unit_test.get('priority', 0),
    suite: unit_test.get('suite', []),
    timeout: test_timeout_seconds)
endforeach
