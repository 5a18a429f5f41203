project('halocline', ['c', 'cpp'],
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['optimization=2', 'debug=false', 'warning_level=3', 'werror=true'])

cpp = meson.get_compiler('cpp')
if cpp.get_id() == 'gcc' and cpp.version().version_compare('<13')
  error('this is GCC', cpp.version(), 'and Halocline needs 13 or later; name one with CXX=PATH')
endif
# The cpp_std option of Meson 1.0 ends at C++20.
add_project_arguments('-std=c++23', language: 'cpp')

# Host arithmetic feeds the kernels, so it must round the same way on every processor.
add_project_arguments('-ffp-contract=off', language: 'cpp')
add_project_arguments('-DCL_HPP_ENABLE_EXCEPTIONS', '-DCL_HPP_TARGET_OPENCL_VERSION=120',
  '-DCL_HPP_MINIMUM_OPENCL_VERSION=120', '-DCL_TARGET_OPENCL_VERSION=120', language: 'cpp')
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', '-fno-sanitize-recover=all', '-D_GLIBCXX_ASSERTIONS', language: 'cpp')
endif

boost = dependency('boost', modules: ['thread', 'program_options'], static: get_option('static_boost'),
  include_type: 'system')
fmt = dependency('fmt')
if get_option('static_boost')
  add_project_link_arguments('-static-libstdc++', language: 'cpp')
  # Debian has no static fmt. Header-only mode compiles more slowly, so the default build links the shared library.
  fmt = declare_dependency(compile_args: '-DFMT_HEADER_ONLY', dependencies: fmt.partial_dependency(compile_args: true))
endif
hdf5 = dependency('hdf5', method: 'pkg-config', include_type: 'system')
json = dependency('nlohmann_json')
opencl = dependency('OpenCL')
png = dependency('libpng', include_type: 'system')
pugixml = dependency('pugixml', static: get_option('static_boost'), include_type: 'system')
threads = dependency('threads')
# Only the header is used, so the executable does not need the library.
xxhash = dependency('libxxhash', include_type: 'system').partial_dependency(compile_args: true, includes: true)

subdir('solver')

# The solver looks for these in ../share/halocline, so an installation can be moved.
foreach directory : ['kernels', 'plugins', 'configs']
  install_subdir(directory, install_dir: 'share/halocline')
endforeach
install_subdir('docs', install_dir: 'share/doc/halocline', strip_directory: true)
install_data('LICENSE', install_dir: 'share/doc/halocline')

# has_header() would keep a failed lookup across reconfigurations, and Debian 12 has no doctest.pc for dependency().
has_doctest = run_command(cpp.cmd_array(), get_option('cpp_args'), '-E', '-include', 'doctest/doctest.h', '-xc++',
  '/dev/null', '-o', '/dev/null', check: false).returncode() == 0
if get_option('tests').require(has_doctest, error_message: 'doctest/doctest.h is missing; install doctest-dev').allowed()
  subdir('tests')
endif
