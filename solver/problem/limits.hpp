// The documented limits of a problem and its config. Input that exceeds one is rejected.
#pragma once

#include <cstddef>

#include "common/grid.hpp"

namespace halocline::limits {

constexpr std::size_t config_bytes = std::size_t{8} << 20;
constexpr std::size_t value_length = 10'000;
constexpr int formula_nesting = 100;            // OpenCL compilers stop at 256 brackets, and a level takes up to two
constexpr Index count = 1'000'000'000'000'000;  // of cells or steps: exact in a double, and its bytes fit an Index
constexpr std::size_t fields = 32;
constexpr std::size_t parameters = 64;
constexpr std::size_t varying_parameters = 16;
constexpr Index mask_side = 15;
constexpr Index radius_1d = 16;
constexpr Index radius_2d_3d = 8;
constexpr Index fuse = 1024;
constexpr Index probes = 100'000;
constexpr std::size_t sources = 10'000;
constexpr std::size_t name_length = 100;

}  // namespace halocline::limits
