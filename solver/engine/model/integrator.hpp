// What the host knows of each time integration method. kernels/stencil/time_integration.cl has their arithmetic.
#pragma once

#include <vector>

#include "problem/problem.hpp"

namespace halocline {

// A step weights a forcing's value at `t + fraction * dt` with `weight * dt`.
struct QuadratureNode {
  double fraction = 0;
  double weight = 0;
};
using Quadrature = std::vector<QuadratureNode>;

struct Integrator {
  std::vector<double> stage_times;  // as fractions of dt
  int storage_count = 0;            // arrays per prognostic field that last from one stage to the next
  const Quadrature* quadrature = nullptr;
};

// For a plugin with `update`, this describes its own stages.
Integrator get_integrator(const Problem& problem);

// The quadrature of a source that the engine adds to the result of `update`.
const Quadrature& get_left_rectangle_rule();

}  // namespace halocline
