# Each target takes any bytes, and must either accept them or throw an InputError. With Clang 22 and GCC's library:
#   CC=clang-22 CXX=clang++-22 meson setup build-fuzz -Dfuzz=true -Db_sanitize=address,undefined -Db_lundef=false
#   ninja -C build-fuzz tests/fuzz/fuzz_csv && mkdir build-fuzz/csv
#   build-fuzz/tests/fuzz/fuzz_csv -max_total_time=600 build-fuzz/csv tests/fuzz/seeds/csv
fuzz_main = static_library('fuzz_main', 'entry.cpp', include_directories: test_includes, dependencies: solver_dependencies)
foreach target : ['config', 'csv', 'formula', 'npy', 'plugin']
  executable('fuzz_' + target, 'fuzz_' + target + '.cpp',
    include_directories: test_includes,
    link_whole: fuzz_main,
    link_args: '-fsanitize=fuzzer',
    dependencies: halocline)
endforeach
