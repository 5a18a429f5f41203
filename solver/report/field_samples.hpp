// A run's field files, downsampled for plotting.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "io/field_file.hpp"

namespace halocline {

// Values as little-endian integers of two bytes in 1D and one otherwise. The largest integer stands for a value that
// is not finite, and the others run evenly from `low` to `high`.
struct PackedValues {
  double low = 0;
  double high = 0;
  std::string codes;
};

// One field file. Of each `stride` cells along an axis, the middle one is taken. A field holds its line, its plane,
// or its xy, xz and yz mid-planes, channel after channel and with the first-named axis fastest.
struct Frame {
  Index step = 0;
  double time = 0;
  Index3 stride{1, 1, 1};
  std::vector<PackedValues> fields;
};

// `files` are in the order of their steps. The first is always taken, and so is the last, in most detail. Of the
// others, as many are taken as `max_bytes` of codes and `max_time` allow. A damaged file is left out.
std::vector<Frame> sample_fields(const std::vector<std::filesystem::path>& files, const FieldLayout& layout,
                                 Index max_bytes, std::chrono::duration<double> max_time);

}  // namespace halocline
