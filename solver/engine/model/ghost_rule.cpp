#include "engine/model/ghost_rule.hpp"

#include <cmath>

namespace halocline {

std::optional<GhostRule> get_ghost_rule(const Problem& problem, const Field& field, int axis, int side, Point position,
                                        double time) {
  using enum Boundary::Kind;
  const Boundary& boundary = field.boundaries[axis][side];
  const double spacing = problem.grid.spacing[axis];
  const Interval extent = problem.grid.get_extent(axis);
  position[axis] = (side == 0 ? extent.low : extent.high) + (boundary.kind == ghost ? (side - 0.5) * spacing : 0);
  const double value = boundary.value.evaluate(time, {position});
  switch (boundary.kind) {
    case dirichlet:
      return GhostRule{-1, 2 * value};
    case neumann:
      return GhostRule{1, value * spacing};
    case robin: {
      const double coupling = boundary.coefficient.evaluate(time, {position}) * spacing / 2;
      return GhostRule{(1 - coupling) / (1 + coupling), value * spacing / (1 + coupling)};
    }
    case ghost:
      return std::isinf(value) ? GhostRule{} : GhostRule{0, value};  // an infinity only excludes the ghost cell
    case wall:
      return GhostRule{field.component == axis ? -1.0 : 1.0};
    case zero_gradient:
      return GhostRule{};
    default:
      return std::nullopt;
  }
}

}  // namespace halocline
