// `solver converge`: solves a problem at several resolutions, and reports how fast the solutions approach each other.
#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/value_semantic.hpp>
#include <cmath>
#include <cstring>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/exit_status.hpp"
#include "cli/run_options.hpp"
#include "common/text.hpp"
#include "config/problem_reader.hpp"
#include "engine/simulation.hpp"
#include "run/grid_distance.hpp"
#include "run/refinement.hpp"

namespace halocline {
namespace {

constexpr int min_levels = 3;
constexpr int max_levels = 12;
constexpr double settled_within = 0.2;

// A field's distance from the level before.
struct Change {
  Norms norms{};
  bool is_rounding = false;
};

struct Level {
  std::string cells;
  Index steps = 0;
  std::vector<std::vector<double>> fields;
};

Refinement read_refinement(const Arguments& arguments) {
  if (!arguments.has("refine")) return Refinement::both;
  const std::vector<std::string> names{"both", "space", "time"};
  const auto& name = arguments.options["refine"].as<std::string>();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw InputError({"--refine"}, fmt::format("'{}' cannot be refined; {}", name, suggest(name, names)));
  }
  return static_cast<Refinement>(found - names.begin());
}

int read_levels(const Arguments& arguments, const Problem& problem, Refinement refinement) {
  if (!arguments.has("levels")) return problem.grid.dims == 1 || refinement == Refinement::time ? 4 : 3;
  const int levels = arguments.options["levels"].as<int>();
  if (levels >= min_levels && levels <= max_levels) return levels;
  throw InputError({"--levels"}, fmt::format("{} is out of range; give {} to {}", levels, min_levels, max_levels));
}

std::string describe(const Problem& problem, Refinement refinement) {
  const char* method = refinement == Refinement::time    ? "Each level halves dt on the same grid"
                       : refinement == Refinement::space ? "Each level halves the spacing at the same dt"
                       : problem.plugin.max_dt ? "Each level halves the spacing, and dt follows the stability limit"
                                               : "Each level halves the spacing and dt";
  return fmt::format("{}. Fields are compared with the level before at t = {:g}{}.\n", method, *problem.time.end,
                     problem.time.steady_tolerance ? ", or once steady" : "");
}

template <typename Real>
void widen(std::span<const std::byte> bytes, double* to) {
  std::vector<Real> values(bytes.size() / sizeof(Real));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  std::ranges::copy(values, to);
}

Level solve(const Problem& problem, const Selection& selection) {
  const Grid& grid = problem.grid;
  Level level{fmt::format("{}", fmt::join(std::span(grid.cells).first(grid.dims), "x")), 0, {}};
  Communicator alone;
  Simulation simulation(problem, selection, alone);
  try {
    while (simulation.advance().termination == Progress::TerminationReason::running) continue;
  } catch (const InstabilityError& instability) {
    const char* advice = problem.plugin.max_dt ? "" : ". A max_dt in the plugin would let dt follow the grid";
    throw DivergenceError(fmt::format("with {} cells, {}{}", level.cells, instability.what(), advice));
  }
  level.steps = simulation.step();
  for (const std::string& name : problem.get_output_names()) {
    std::vector<double>& values = level.fields.emplace_back(simulation.channels() * grid.cell_count());
    simulation.read(name, [&](int channel, Index first, std::span<const std::byte> bytes) {
      const auto widen_reals = problem.precision == Precision::single ? widen<float> : widen<double>;
      widen_reals(bytes, &values[channel * grid.cell_count() + first]);
    });
  }
  return level;
}

// Rounding errors add up like a random walk over the steps.
Change compare(const std::vector<double>& before, const std::vector<double>& now, const Problem& problem, Index steps) {
  const Norms norms = distance(before, now.size() == before.size() ? now : coarsen(now, problem));
  const double size = std::max(std::ranges::max(now), -std::ranges::min(now));
  const double epsilon = problem.precision == Precision::single ? 0x1p-23 : 0x1p-52;
  return {norms, norms.back() <= epsilon * size * (8 + std::sqrt(static_cast<double>(steps)))};
}

std::optional<double> get_observed_order(const std::vector<Change>& changes, std::size_t n, std::size_t norm) {
  if (n == 0 || changes[n].is_rounding || changes[n - 1].is_rounding) return std::nullopt;
  return std::log2(changes[n - 1].norms[norm] / changes[n].norms[norm]);
}

std::string format_changes(const std::string& field, const std::vector<Change>& changes,
                           const std::vector<Level>& levels) {
  Table rows{{"field", "cells", "steps", "mean change", "order", "rms change", "order", "max change", "order"}};
  for (std::size_t n = 0; n < changes.size(); ++n) {
    auto& row = rows.emplace_back(std::vector{field, levels[n + 1].cells, std::to_string(levels[n + 1].steps)});
    for (std::size_t norm = 0; norm < changes[n].norms.size(); ++norm) {
      const std::optional<double> order = get_observed_order(changes, n, norm);
      row.push_back(fmt::format("{:.3e}", changes[n].norms[norm]));
      row.push_back(order ? fmt::format("{:.2f}", *order) : "-");
    }
  }
  return format_table(rows);
}

std::string describe_order(const std::vector<Change>& changes) {
  std::vector<double> orders;
  for (std::size_t n = 0; n < changes.size(); ++n) {
    if (const auto order = get_observed_order(changes, n, 0)) orders.push_back(*order);
  }
  if (orders.empty()) return "none, as the levels agree to rounding";
  const char* caveat = orders.back() < settled_within ? ", so the levels do not converge"
                       : orders.size() == 1           ? ", from one ratio only"
                       : std::abs(orders.back() - orders[orders.size() - 2]) > settled_within ? ", not yet settled"
                                                                                              : "";
  return fmt::format("{:.2f}{}", orders.back(), caveat);
}

int converge(const Arguments& arguments) {
  const Refinement refinement = read_refinement(arguments);
  const Problem given = load_problem(arguments.operands[0], read_overrides(arguments));
  const int level_count = read_levels(arguments, given, refinement);
  const Selection selection =
      select_devices(discover_devices(), given.devices.use, given.precision, given.devices.use_where);
  const std::vector<Problem> problems = refine(given, selection, refinement, level_count);
  print(describe(problems[0], refinement));
  if (!given.sources.empty() && refinement != Refinement::time) {
    print("A point source makes the solution singular there, which can lower the order.\n");
  }

  const std::vector<std::string> names = given.get_output_names();
  std::vector<std::vector<Change>> changes(names.size());
  std::vector<Level> levels;
  for (const Problem& problem : problems) {
    Level level = solve(problem, selection);
    print(fmt::format("Solved {} cells in {} steps\n", level.cells, level.steps));
    if (!levels.empty()) {
      const std::vector<std::vector<double>> before = std::move(levels.back().fields);
      for (std::size_t n = 0; n < names.size(); ++n) {
        changes[n].push_back(compare(before[n], level.fields[n], problem, level.steps));
      }
    }
    levels.push_back(std::move(level));
  }

  for (std::size_t n = 0; n < names.size(); ++n) print("\n" + format_changes(names[n], changes[n], levels));
  print("\n");
  for (std::size_t n = 0; n < names.size(); ++n) {
    print(fmt::format("Observed order of {}: {}\n", names[n], describe_order(changes[n])));
  }
  return exit_status::done;
}

void add_options(boost::program_options::options_description_easy_init add) {
  using boost::program_options::value;
  add("refine", value<std::string>()->value_name("WHAT"), "both (default), space or time");
  add("levels", value<int>()->value_name("N"),
      "The number of runs. Default: 4, or 3 for 2D and 3D grids that are refined");
  add("devices", value<std::string>()->value_name("SPEC"), "As for `solver run`");
}

}  // namespace

Command converge_command() {
  return {.name = "converge",
          .summary = "Measure the order of accuracy under refinement",
          .example = "configs/heat-1d.ini --grid.cells=50",
          .operands = "CONFIG",
          .min_operands = 1,
          .max_operands = 1,
          .takes_overrides = true,
          .add_options = add_options,
          .run = converge};
}

}  // namespace halocline
