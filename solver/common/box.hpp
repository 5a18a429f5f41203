// A half-open box of cells, [begin, end) along each axis.
#pragma once

#include <algorithm>

#include "common/grid.hpp"

namespace halocline {

struct Box {
  Index3 begin{0, 0, 0};
  Index3 end{1, 1, 1};

  [[nodiscard]] Index extent(int axis) const { return end[axis] - begin[axis]; }
  [[nodiscard]] Index volume() const { return extent(0) * extent(1) * extent(2); }
  [[nodiscard]] bool empty() const { return extent(0) <= 0 || extent(1) <= 0 || extent(2) <= 0; }
  [[nodiscard]] Range get_range(int axis) const { return {begin[axis], end[axis]}; }

  [[nodiscard]] bool contains(const Index3& index) const {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) { return get_range(axis).contains(index[axis]); });
  }

  // This box with `range` as its indices along `axis`.
  [[nodiscard]] Box replace_range(int axis, Range range) const {
    Box box = *this;
    box.begin[axis] = range.begin;
    box.end[axis] = range.end;
    return box;
  }

  // Adds `width` cells at both ends of the first `dims` axes.
  [[nodiscard]] Box grow(Index width, int dims) const {
    Box box = *this;
    for (int axis = 0; axis < dims; ++axis) box = box.replace_range(axis, {begin[axis] - width, end[axis] + width});
    return box;
  }

  [[nodiscard]] Box intersect(const Box& other) const {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      box = box.replace_range(axis, {std::max(begin[axis], other.begin[axis]), std::min(end[axis], other.end[axis])});
    }
    return box;
  }

  bool operator==(const Box&) const = default;
};

}  // namespace halocline
