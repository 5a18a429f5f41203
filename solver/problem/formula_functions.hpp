// The operators and functions of the formula language, each with its form on the host and on a device.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace halocline {

using Arguments = std::array<double, 3>;

struct Function {
  // Where the extrema and discontinuities lie. `common` is at the ends of an operand's interval, or at -1, 0 or 1.
  enum class Extrema { common, equality, sine, cosine, tangent, remainder, ricker, gamma };

  std::string_view name;
  std::size_t arity;
  std::string_view opencl;           // with {} for each argument
  double (*host)(const Arguments&);  // null if the value depends on the cell
  bool portable;                     // the same bits on every vendor
  Extrema extrema = Extrema::common;
};

std::span<const Function> formula_functions();

// The value of random(seed) in the cell with the flat index `cell_number`.
double evaluate_random(double seed, std::uint64_t cell_number);

// Maps `seed` to a value that is exact in a float, so that distinct seeds remain distinct on every device.
double narrow_seed(double seed);

}  // namespace halocline
