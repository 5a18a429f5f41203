// Reads an input array into a vector.
#pragma once

#include "io/array_shape.hpp"
#include "problem/array_source.hpp"

namespace halocline {

template <typename Real = double>
std::vector<Real> read_part(const ArraySource& array, Range range, int channel = 0) {
  std::vector<Real> values(range.size());
  const Precision precision = sizeof(Real) == sizeof(float) ? Precision::single : Precision::double_;
  array.read(range.begin, std::as_writable_bytes(std::span(values)), precision, channel);
  return values;
}

template <typename Real = double>
std::vector<Real> read_all(const ArraySource& array, int channel = 0) {
  return read_part<Real>(array, {0, value_count(array.shape())}, channel);
}

}  // namespace halocline
