// The grid of a problem, and its index and precision types. A 1D grid is a 3D grid with two axes of length 1.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "common/interval.hpp"

namespace halocline {

using Index = std::int64_t;
using Index3 = std::array<Index, 3>;  // x first
using Point = std::array<double, 3>;

enum class Precision { single, double_ };

constexpr std::size_t bytes_per_real(Precision precision) { return precision == Precision::single ? 4 : 8; }
constexpr const char* precision_name(Precision precision) {
  return precision == Precision::single ? "float" : "double";
}
constexpr Index divide_up(Index count, Index unit) { return (count + unit - 1) / unit; }
constexpr Index round_up(Index count, Index unit) { return divide_up(count, unit) * unit; }

// The half-open range of integers [begin, end).
struct Range {
  Index begin = 0;
  Index end = 0;

  [[nodiscard]] Index size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return end <= begin; }
  [[nodiscard]] bool contains(Index i) const { return begin <= i && i < end; }
  bool operator==(const Range&) const = default;
};

struct Grid {
  int dims = 1;
  Index3 cells{1, 1, 1};
  Point origin{0, 0, 0};
  Point spacing{1, 1, 1};  // an unused axis has the spacing of x

  [[nodiscard]] Index cell_count() const { return cells[0] * cells[1] * cells[2]; }
  // A slice is one index of the slowest axis: a cell in 1D, a row in 2D, a plane in 3D.
  [[nodiscard]] Index slice_count() const { return cells[dims - 1]; }
  [[nodiscard]] Index cells_per_slice() const { return cell_count() / slice_count(); }
  [[nodiscard]] double cell_volume() const {
    return spacing[0] * (dims > 1 ? spacing[1] : 1) * (dims > 2 ? spacing[2] : 1);
  }
  [[nodiscard]] double centre(int axis, Index i) const {
    return origin[axis] + (static_cast<double>(i) + 0.5) * spacing[axis];
  }
  // The coordinates of the two outer faces along `axis`.
  [[nodiscard]] Interval get_extent(int axis) const {
    return {origin[axis], origin[axis] + spacing[axis] * static_cast<double>(cells[axis])};
  }
};

}  // namespace halocline
