// final.csv and final.png, the last state in forms that need no HDF5.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "problem/array_source.hpp"

namespace halocline {

constexpr Index max_final_csv_cells = 1'000'000;

struct NamedArray {
  std::string name;
  std::shared_ptr<const ArraySource> values;
};

// A row per cell of a 1D grid: x, then each field.
void write_final_csv(const std::filesystem::path& path, const Grid& grid, const std::vector<NamedArray>& fields);

// `field` has the shape (y, x) and the format's channels. Values are rounded and clamped to the format's range.
void write_final_png(const std::filesystem::path& path, const ArraySource& field, ImageFormat format);

}  // namespace halocline
