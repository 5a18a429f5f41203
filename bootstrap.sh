#!/usr/bin/env bash
# From a Debian or Ubuntu machine with GCC 13 or later to a result, or to the tests' verdict.
set -euo pipefail

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
build=$root/build
dependency_stamp=$build/optional-dependencies.txt

# ccache serves the installation test, which compiles a copy of the tree. Without the last four settings it skips the
# sources that use a precompiled header. Without `locale` it misses there, because Python sets LC_CTYPE.
export CCACHE_SLOPPINESS=locale,pch_defines,time_macros,include_file_ctime,include_file_mtime
export CCACHE_INODECACHE=1 # hashes a precompiled header once, not once for each source

solver_packages=(
  ccache meson ninja-build pkgconf
  ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd
  libboost-program-options-dev libboost-thread-dev libfmt-dev libhdf5-dev libjs-chart.js libpng-dev nlohmann-json3-dev
  libpugixml-dev libxxhash-dev
)
test_packages=(
  chromium-headless-shell clang-22 doctest-dev git libopenmpi-dev man-db oclgrind openmpi-bin
  python3-h5netcdf python3-h5py python3-numpy python3-paraview python3-pil python3-pytest python3-scipy python3-xarray
)
# Ubuntu ships Chromium only as a snap, so the tests that need a browser are skipped there. Its 24.04 has no Clang 22.
if grep -qx ID=ubuntu /etc/os-release; then
  read -ra test_packages <<<"${test_packages[*]/chromium-headless-shell/}"
  test_packages=("${test_packages[@]/clang-22/clang}")
fi

usage() {
  cat <<END
Usage: $0 COMMAND

  run CONFIG [OPTIONS]  Solve CONFIG, as \`solver run\` does:  $0 run configs/heat-1d.ini
  test [NAME...]        Run every test, or the named ones

Each first installs the packages that it lacks, and builds in $build.
END
}

# A newer compiler's new warning stops CI, but not a user.
werror_option=-Dwerror=false
[[ ${CI:-} != true ]] || werror_option=-Dwerror=true

# Prints one line for each optional dependency that is installed. It takes milliseconds, and Meson takes seconds.
list_optional_dependencies() {
  local compiler
  read -ra compiler <<<"${CXX:-c++}"
  if "${compiler[@]}" -E -include doctest/doctest.h -xc++ /dev/null &>/dev/null; then echo doctest; fi
  if pkg-config --exists ompi-c; then echo "ompi-c $(pkg-config --modversion ompi-c)"; fi
}

configure() {
  local options=("$@")
  [[ ! -f $build/build.ninja ]] || options+=(--reconfigure)
  meson setup "${options[@]}" "$build" "$root" >&2
  list_optional_dependencies >"$dependency_stamp"
}

case ${1:-} in
  run)
    if (($# < 2)); then
      echo "$0: CONFIG is missing; try \`$0 run configs/heat-1d.ini\`" >&2
      exit 2
    fi
    "$root/tools/install-missing" "${solver_packages[@]}"
    if [[ ! -f $build/build.ninja ]]; then
      configure "$werror_option"
    elif [[ ! -f $dependency_stamp || $(list_optional_dependencies) != "$(<"$dependency_stamp")" ]]; then
      configure
    fi
    ninja -C "$build" solver/solver >&2
    exec "$build/solver/solver" "$@"
    ;;
  test)
    "$root/tools/install-missing" "${solver_packages[@]}" "${test_packages[@]}"
    configure "$werror_option" -Dtests=enabled
    ninja -C "$build"
    exec meson test -C "$build" --no-rebuild --print-errorlogs "${@:2}"
    ;;
  -h | --help | help)
    usage
    ;;
  *)
    usage >&2
    exit 2
    ;;
esac
