#include "engine/model/geometry_constants.hpp"

namespace halocline {

void append_geometry_constants(const Grid& grid, ConstantTable& table) {
  const Point& spacing = grid.spacing;
  table.append(table.numbers, "HC_ORIGIN", 3, [&](int axis) { return grid.origin[axis]; });
  table.append(table.numbers, "HC_PRECISE_SPACING", 3, [&](int axis) { return spacing[axis]; });
  table.append(table.reals, "HC_SPACING", 3, [&](int axis) { return spacing[axis]; });
  table.append(table.reals, "HC_AXIS_WEIGHT", 3,
               [&](int axis) { return spacing[0] * spacing[0] / (spacing[axis] * spacing[axis]); });
  table.append(table.reals, "HC_INVERSE_DX_SQUARED", 1, [&](int /*index*/) { return 1 / (spacing[0] * spacing[0]); });
}

}  // namespace halocline
