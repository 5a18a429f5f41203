#include "engine/model/integrator.hpp"

namespace halocline {
namespace {

const Quadrature left_rectangle{{0, 1}};
const Quadrature trapezoid{{0, 0.5}, {1, 0.5}};
const Quadrature simpson{{0, 1.0 / 6}, {0.5, 4.0 / 6}, {1, 1.0 / 6}};

}  // namespace

Integrator get_integrator(const Problem& problem) {
  const Plugin& plugin = problem.plugin;
  // A leapfrog step applies the forcing at its start to half a step on either side.
  if (plugin.update) return {std::vector<double>(plugin.stages), 0, plugin.history ? &trapezoid : &left_rectangle};
  switch (problem.time.method) {
    case Method::forward_euler:
      return {{0}, 0, &left_rectangle};
    case Method::ssprk2:
      return {{0, 1}, 1, &trapezoid};
    case Method::ssprk3:
      return {{0, 1, 0.5}, 1, &simpson};
    default:
      return {{0, 0.5, 0.5, 1}, 2, &simpson};
  }
}

const Quadrature& get_left_rectangle_rule() { return left_rectangle; }

}  // namespace halocline
