// The interface through which input arrays are read in chunks, independent of their file format.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "common/grid.hpp"

namespace halocline {

struct ImageFormat {
  int channels = 1;  // grey, grey with alpha, colour, colour with alpha
  int bits = 8;      // 8 or 16
};

class ArraySource {
 public:
  virtual ~ArraySource() = default;

  // As NumPy gives it, slowest axis first. An image's channels are not an axis.
  [[nodiscard]] virtual std::vector<Index> shape() const = 0;
  [[nodiscard]] virtual std::optional<ImageFormat> image() const { return std::nullopt; }
  // Whether the flat index runs fastest along the first axis of shape(), rather than along x.
  [[nodiscard]] virtual bool is_fortran_order() const { return false; }

  // Fills `values` with reals of `precision` from `channel`, starting at the flat index `first`. Thread-safe. Throws
  // InputError for a value that is not finite in `precision`.
  virtual void read(Index first, std::span<std::byte> values, Precision precision, int channel) const = 0;
};

}  // namespace halocline
