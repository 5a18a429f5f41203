#include "run/refinement.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/simulation.hpp"
#include "problem/limits.hpp"

namespace halocline {
namespace {

void require_smooth(const Formula& formula, const std::string& name, const Location& where) {
  if (!formula.uses_random()) return;
  throw InputError(where,
                   fmt::format("'{}' uses random(), which gives a finer grid other values; use a formula of x, y "
                               "and z, or --refine time",
                               name));
}

void require_formula(const CellValues& values, const std::string& name) {
  if (const auto* formula = std::get_if<Formula>(&values.from)) return require_smooth(*formula, name, values.where);
  throw InputError(values.where, fmt::format("'{}' comes from a file, which has no values for a finer grid; use a "
                                             "formula, or --refine time",
                                             name));
}

void require_formulas(const Problem& problem) {
  for (const Parameter& parameter : problem.parameters) require_formula(parameter.value, parameter.name);
  for (const Field& field : problem.fields) {
    require_formula(field.initial, field.name);
    for (const auto& sides : field.boundaries) {
      for (const Boundary& side : sides) {
        for (const Formula& formula : {side.value, side.coefficient}) require_smooth(formula, field.name, side.where);
      }
    }
  }
}

Problem halve_spacing(Problem problem) {
  if (problem.grid.cell_count() > limits::count >> problem.grid.dims) {
    throw InputError(problem.grid_where, "the finest grid would have too many cells; use fewer cells or --levels");
  }
  for (int axis = 0; axis < 3; ++axis) {
    problem.grid.spacing[axis] /= 2;
    if (axis < problem.grid.dims) problem.grid.cells[axis] *= 2;
    for (Index& layer : problem.absorbing[axis]) layer *= 2;
  }
  return problem;
}

RunEstimate estimate_single_rank_run(const Problem& problem, const Selection& selection) {
  Communicator alone;
  return estimate_run(problem, selection, alone);
}

// Returns the stability limit of the initial state. If the plugin has none, dt is assumed proportional to the spacing.
double get_stability_limit(Problem problem, const Selection& selection) {
  if (!problem.plugin.max_dt) return problem.grid.spacing[0];
  problem.time = {};
  problem.time.steps = 1;
  problem.time.cfl = 1;
  return estimate_single_rank_run(problem, selection).dt;
}

}  // namespace

std::vector<Problem> refine(const Problem& problem, const Selection& selection, Refinement refinement, int levels) {
  if (problem.plugin.update && !problem.plugin.update->dt) {
    throw InputError({problem.plugin.path.string()},
                     "the plugin counts steps and never uses dt, so a finer run would "
                     "solve another problem; there is no order to measure");
  }
  if (refinement != Refinement::time) require_formulas(problem);

  Problem coarsest = problem;
  coarsest.probes.clear();
  coarsest.output = {};
  coarsest.output.diagnostics_steps = problem.output.diagnostics_steps;
  const RunEstimate estimate = estimate_single_rank_run(coarsest, selection);
  if (estimate.adaptive && !problem.time.end) {
    throw InputError(problem.time.dt_where, "dt adapts, so a count of steps fixes no end time; give time.end");
  }
  if (estimate.steps == 0) throw InputError({problem.config_path.string()}, "the run takes no step; give a later end");
  coarsest.time.end = problem.time.end.value_or(estimate.dt * static_cast<double>(estimate.steps));
  coarsest.time.steps.reset();

  std::vector<Problem> problems{coarsest};
  while (std::ssize(problems) < levels) {
    problems.push_back(refinement == Refinement::time ? coarsest : halve_spacing(problems.back()));
  }
  // The finest level is checked first, because it is the most likely to exceed the memory.
  std::vector<double> limits(levels, 1);
  for (int level = levels - 1; level >= 0 && refinement != Refinement::time; --level) {
    limits[level] = get_stability_limit(problems[level], selection);
  }

  for (int level = 0; level < levels; ++level) {
    const double followed = refinement == Refinement::space && problem.plugin.max_dt ? limits.back()
                            : refinement == Refinement::both                         ? limits[level]
                                                                                     : limits[0];
    const double shrink = refinement == Refinement::time ? std::ldexp(1, level) : limits[0] / followed;
    TimeSettings& time = problems[level].time;
    if (estimate.adaptive) {
      time.cfl = std::min(time.cfl, time.cfl * limits[0] / (limits[level] * shrink));
    } else {
      time.dt = *time.end / std::ceil(static_cast<double>(estimate.steps) * shrink * (1 - 1e-13));
    }
  }
  return problems;
}

}  // namespace halocline
