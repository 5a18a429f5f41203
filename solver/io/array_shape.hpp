// What all array formats share: limits on shapes, flat ranges as boxes, and the check for finite values.
#pragma once

#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "common/grid.hpp"

namespace halocline {

using Shape = std::vector<Index>;  // slowest axis first
using ReadBytes = std::function<void(Index offset, std::span<std::byte> bytes)>;

constexpr std::size_t max_array_axes = 8;
constexpr Index max_array_values = Index{1} << 40;

// Throws InputError for `file` if `shape` is empty or exceeds max_array_axes or max_array_values.
void check_shape(const Shape& shape, const std::string& file);
Index value_count(std::span<const Index> shape);

// Returns the flat indices of `bytes` bytes of reals, starting at `first`. Throws std::out_of_range if they exceed
// `shape`.
Range get_covered_range(const Shape& shape, Index first, std::size_t bytes, Precision precision);

struct Hyperslab {
  Shape start;
  Shape count;
};

// Splits the flat `range` of a C-order array of `shape` into consecutive hyperslabs.
std::vector<Hyperslab> split_into_hyperslabs(Range range, const Shape& shape);

// Throws InputError with the array index of the first NaN or infinity in `values`, which start at the flat index
// `first`.
void require_finite(std::span<const std::byte> values, Precision precision, Index first, const Shape& shape,
                    const std::string& file, bool is_fortran_order = false);

// Sets element i of `values`, an array of reals of `precision`, to `value_at(i)`.
template <typename ValueAt>
void fill_reals(std::span<std::byte> values, Precision precision, ValueAt value_at) {
  const auto fill = [&]<typename Real>(Real real) {
    for (std::size_t i = 0; i < values.size() / sizeof real; ++i) {
      real = static_cast<Real>(value_at(i));
      std::memcpy(values.data() + i * sizeof real, &real, sizeof real);
    }
  };
  precision == Precision::single ? fill(0.0F) : fill(0.0);
}

}  // namespace halocline
