#include "engine/model/sponge_coefficients.hpp"

#include <algorithm>

namespace halocline {
namespace {

// A wave that crosses a layer twice is attenuated by exp(-2/3 total_damping).
constexpr double total_damping = 10;
// The cancelled fraction of the reflection from the damping rate's slope. At 1, the layer would be marginally stable.
constexpr double slope_correction = 0.8;

}  // namespace

void append_sponge_coefficients(const Problem& problem, ConstantTable& table) {
  const Point& spacing = problem.grid.spacing;
  const double min_spacing = std::ranges::min(spacing);
  // `side` is 2 * axis, plus 1 for the upper boundary.
  const auto get_width = [&](int side) { return static_cast<double>(problem.absorbing[side / 2][side % 2]); };
  const auto get_divisor = [&](int side) { return std::max(1.0, get_width(side)); };
  const auto get_strength = [&](int side) {
    const double width = get_divisor(side);
    return total_damping * min_spacing / spacing[side / 2] / (width * width * width);
  };
  table.append(table.reals, "HC_SPONGE_DEPTH", 6, [&](int side) { return get_width(side) - 0.5; });
  table.append(table.reals, "HC_INVERSE_MIN_SPACING", 1, [&](int /*index*/) { return 1 / min_spacing; });
  table.append(table.reals, "HC_SPONGE_STRENGTH", 6, get_strength);
  table.append(table.reals, "HC_SPONGE_SLOPE", 6, [&](int side) {
    return slope_correction * (1 - 0.5 / get_divisor(side)) * 2 * get_strength(side) * min_spacing / spacing[side / 2];
  });
}

}  // namespace halocline
