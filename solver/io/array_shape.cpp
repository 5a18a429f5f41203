#include "io/array_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "common/error.hpp"
#include "common/unaligned.hpp"

namespace halocline {
namespace {

Shape format_position(Index flat, const Shape& shape, bool is_fortran_order = false) {
  Shape position(shape.size());
  for (std::size_t n = 0; n < shape.size(); ++n) {
    const std::size_t axis = is_fortran_order ? n : shape.size() - 1 - n;
    position[axis] = flat % shape[axis];
    flat /= shape[axis];
  }
  return position;
}

// Adding one to an exponent of all ones carries into the sign bit. Without a branch, the loop vectorises.
template <typename Real, typename Bits>
bool all_finite(std::span<const std::byte> values) {
  constexpr auto exponent = std::bit_cast<Bits>(std::numeric_limits<Real>::infinity());
  constexpr auto exponent_one = std::bit_cast<Bits>(std::numeric_limits<Real>::min());
  Bits carries = 0;
  for (std::size_t i = 0; i < values.size() / sizeof(Bits); ++i) {
    carries |= (load_item<Bits>(values.data(), i) & exponent) + exponent_one;
  }
  return !std::signbit(std::bit_cast<Real>(carries));
}

}  // namespace

void check_shape(const Shape& shape, const std::string& file) {
  if (shape.empty() || shape.size() > max_array_axes) {
    throw InputError({file}, fmt::format("the array has {} axes; save one with an axis per grid axis", shape.size()));
  }
  Index room = max_array_values;
  for (const Index length : shape) {
    if (length == 0) throw InputError({file}, "the array is empty; save one with a value per cell");
    if (length < 0 || length > room) {
      throw InputError({file}, fmt::format("the shape ({}) is past the limit of 2^40 values; use a smaller array",
                                           fmt::join(shape, ", ")));
    }
    room /= length;
  }
}

Index value_count(std::span<const Index> shape) { return std::ranges::fold_left(shape, Index{1}, std::multiplies{}); }

Range get_covered_range(const Shape& shape, Index first, std::size_t bytes, Precision precision) {
  const Range range{first, first + static_cast<Index>(bytes / bytes_per_real(precision))};
  if (first < 0 || range.end > value_count(shape) || bytes % bytes_per_real(precision) != 0) {
    throw std::out_of_range(
        fmt::format("{} bytes from cell {} do not fit the shape ({})", bytes, first, fmt::join(shape, ", ")));
  }
  return range;
}

std::vector<Hyperslab> split_into_hyperslabs(Range range, const Shape& shape) {
  std::vector<Hyperslab> boxes;
  while (!range.empty()) {
    Hyperslab box{format_position(range.begin, shape), Shape(shape.size(), 1)};
    Index size = 1;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      box.count[axis] = std::min(shape[axis] - box.start[axis], range.size() / size);
      size *= box.count[axis];
      if (box.count[axis] < shape[axis]) break;
    }
    range.begin += size;
    boxes.push_back(std::move(box));
  }
  return boxes;
}

void require_finite(std::span<const std::byte> values, Precision precision, Index first, const Shape& shape,
                    const std::string& file, bool is_fortran_order) {
  const bool single = precision == Precision::single;
  if (single ? all_finite<float, std::uint32_t>(values) : all_finite<double, std::uint64_t>(values)) return;
  for (Index i = 0;; ++i) {
    const double value = single ? load_item<float>(values.data(), i) : load_item<double>(values.data(), i);
    if (std::isfinite(value)) continue;
    const char* infinite = single ? "infinite or too large for float" : "infinite";
    throw InputError({file}, fmt::format("the value at index [{}] is {}; replace it with a finite number",
                                         fmt::join(format_position(first + i, shape, is_fortran_order), ", "),
                                         std::isnan(value) ? "NaN" : infinite));
  }
}

}  // namespace halocline
