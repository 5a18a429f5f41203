// The boundary conditions on the host, for sources and probes in the half cell beside an outer face.
#pragma once

#include <optional>

#include "problem/problem.hpp"

namespace halocline {

// The first ghost cell holds `slope * edge + offset`, as hc_compute_ghost in kernels/boundary/conditions.cl computes
// it.
struct GhostRule {
  double slope = 1;
  double offset = 0;
};

// For `field` on one side, at the projection of `position` on that side. Empty if the field has no condition there.
std::optional<GhostRule> get_ghost_rule(const Problem& problem, const Field& field, int axis, int side, Point position,
                                        double time);

}  // namespace halocline
