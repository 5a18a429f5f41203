#include "engine/stepping/forcing_set.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace halocline {
namespace {

// The block lengths to try, in order. The usual fusion depths divide the long ones.
constexpr std::array unrefined_counts{3072, 1536, 768, 384, 192, 96, 48, 24, 12, 6, 3, 1};
// Short steps should end soon. A longer block helps only where the errors of its steps cancel.
constexpr std::array refined_counts{24, 12, 6, 3, 1, 96, 384, 1536};

constexpr double min_relative_dt = 1e-14;

}  // namespace

ForcingSet::ForcingSet(const Model& model) {
  const Problem& problem = model.problem;
  const Quadrature& quadrature = *get_integrator(problem).quadrature;
  for (const Parameter& parameter : problem.parameters) {
    if (const auto* formula = std::get_if<Formula>(&parameter.value.from)) {
      add_formula("parameters." + parameter.name, parameter.value.where, *formula, problem.grid, quadrature);
    }
  }
  for (const Field& field : problem.fields) add_boundaries(problem, field, quadrature);
  for (const Source& source : problem.sources) {
    const bool is_added_after_update =
        problem.plugin.update &&
        model.stages.adds_source(model.fields.find_variable(problem.fields[source.field].name));
    const Quadrature& used = is_added_after_update ? get_left_rectangle_rule() : quadrature;
    if (const auto* formula = std::get_if<Formula>(&source.value)) {
      add_formula("source." + source.name, source.where, *formula, problem.grid, used);
    } else {
      forcings_.emplace_back("source." + source.name, source.where, &std::get<Signal>(source.value), used);
    }
  }
}

void ForcingSet::add_formula(const std::string& name, const Location& where, const Formula& formula, const Grid& sites,
                             const Quadrature& quadrature) {
  if (!formula.uses_time()) return;
  if (!formula.uses_space()) {
    // The sides of a domain, or the sources of an array, often share one formula.
    std::vector<double> numbers;
    const std::string code = formula.to_opencl(numbers);
    if (added_formulas_.emplace(code, numbers, &quadrature).second)
      forcings_.emplace_back(name, where, &formula, quadrature);
    return;
  }
  for (int occurrence = 0; occurrence < formula.count_time_occurrences(); ++occurrence) {
    for (const bool prefers_high : {false, true}) {
      forcings_.emplace_back(name, where, &formula, quadrature, SiteSearch{sites, occurrence, prefers_high});
    }
  }
}

void ForcingSet::add_boundaries(const Problem& problem, const Field& field, const Quadrature& quadrature) {
  for (int axis = 0; axis < problem.grid.dims; ++axis) {
    for (const int side : {0, 1}) {
      const Boundary& boundary = field.boundaries[axis][side];
      // One layer of cells, centred on the outer face, or on the first ghost cells for ghost().
      const double offset = boundary.kind == Boundary::Kind::ghost ? side - 1 : -0.5;
      const Interval extent = problem.grid.get_extent(axis);
      Grid sites = problem.grid;
      sites.cells[axis] = 1;
      sites.origin[axis] = (side == 0 ? extent.low : extent.high) + offset * sites.spacing[axis];
      for (const Formula* formula : {&boundary.value, &boundary.coefficient}) {
        add_formula(fmt::format("the boundary of '{}'", field.name), boundary.where, *formula, sites, quadrature);
      }
    }
  }
}

const Forcing* ForcingSet::find_unresolved(const StepBlock& block, double horizon) {
  for (std::size_t n = 0; block.count > 0 && n < forcings_.size(); ++n) {
    const std::size_t index = (first_tested_ + n) % forcings_.size();
    if (forcings_[index].is_resolved(block, horizon)) continue;
    first_tested_ = index;
    return &forcings_[index];
  }
  return nullptr;
}

StepBlock ForcingSet::refine(const StepBlock& block, Index max_count, double horizon) {
  if (forcings_.empty() || block.count == 0) return block;
  Index available_count = std::min(block.count, max_count);
  for (StepBlock candidate = block; candidate.dt > min_relative_dt * std::max(block.start, min_relative_dt * horizon);
       candidate.dt /= 2, available_count = std::min(2 * available_count, max_count)) {
    candidate.count = 0;
    for (const Index count : candidate.dt == block.dt ? std::span<const int>(unrefined_counts) : refined_counts) {
      if (candidate.count == std::min(count, available_count)) continue;
      candidate.count = std::min(count, available_count);
      if (is_resolved(candidate, horizon)) return candidate;
    }
  }
  const Forcing& forcing = forcings_[first_tested_];
  throw InputError(forcing.get_location(),
                   fmt::format("no time step resolves {} at t = {:g}; look for a singularity, or give time.dt",
                               forcing.get_name(), block.start));
}

bool ForcingSet::changes_during(Interval span) const {
  return std::ranges::any_of(forcings_, [&](const Forcing& forcing) { return forcing.changes_during(span); });
}

}  // namespace halocline
