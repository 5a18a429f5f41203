// Seeded random problems: the plain sweep matches the host, and every other way to run matches it bit for bit.
// HALOCLINE_SEEDS="FIRST COUNT" chooses other seeds, and HALOCLINE_DEVICES="0 1" the devices to draw workers from.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <sstream>
#include <tuple>

#include "engine/model/model.hpp"
#include "engine/trial.hpp"

namespace halocline::test {
namespace {

std::vector<int> numbers_in(const char* variable, const char* otherwise) {
  const char* given = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  std::istringstream text(given != nullptr ? given : otherwise);
  return {std::istream_iterator<int>(text), {}};
}

std::vector<Override> random_split(Dice& dice, const std::string& sweep) {
  const std::vector<int> devices = numbers_in("HALOCLINE_DEVICES", "0");
  std::vector<int> use(dice.pick({1, 1, 2, 3, 1 + dice.below(8)}));
  std::vector<int> shares(use.size());
  for (int& device : use) device = devices.at(dice.below(static_cast<int>(devices.size())));
  for (int& share : shares) share = 1 + dice.below(5);
  std::vector<Override> overrides{{"engine.sweep", sweep}, {"devices.use", fmt::format("{}", fmt::join(use, ","))}};
  if (dice.below(2) == 0) overrides.push_back({"devices.shares", fmt::format("{}", fmt::join(shares, " "))});
  if (dice.below(2) == 0) overrides.push_back({"engine.fuse", std::to_string(dice.pick({1, 2, 3, 7}))});
  return overrides;
}

// A GPU's blocks of cells, which other devices would not choose. Nothing if the grid is too thin for them, or they
// would take long to compile.
std::vector<Override> random_gpu_shape(Dice& dice, const Problem& problem) {
  const Model model(problem);
  const int dims = problem.grid.dims;
  const int fuse = model.stages.count() > 1 ? 1 : 1 + dice.below(3);
  const int halo = fuse * model.stages.count() * problem.radius;
  const Index thinnest = std::ranges::min(std::span(problem.grid.cells).first(dims));
  if (halo > (dims == 3 ? 3 : 8) || thinnest < problem.radius || problem.grid.slice_count() < 2 * Index{halo})
    return {};

  const int columns = 1 + dice.below(4);
  const int rows = dims == 3 ? dice.pick({1, 2}) : 1;
  const auto items = [&](int cells) { return (2 * halo + 3) / cells + 2 + dice.below(3); };
  const int unrolled = dice.pick({1, 2});
  const int exchange_sets = problem.plugin.box ? 0 : dice.below(3);
  std::vector<int> tile =
      dims == 1 ? std::vector{items(columns), columns, unrolled}
                : std::vector{items(columns), dims == 3 ? items(rows) : 1, columns,      rows, unrolled, dice.below(2),
                              exchange_sets,  dice.pick({0, 5, 23}),       dice.below(4)};
  if (dims > 1 && dice.below(3) == 0) tile.resize(4);  // which leaves a single level to the direct sweep
  return {{"engine.sweep", "gpu"},
          {"devices.use", dice.pick({"0", "0,0"})},
          {"engine.fuse", std::to_string(fuse)},
          {"engine.tile", fmt::format("{}", fmt::join(tile, " "))}};
}

// Small tiles, and stacks of slices that a small grid would not get.
Override random_cpu_tile(Dice& dice) {
  return {"engine.tile", fmt::format("{} {} {} {} {}", dice.pick({16, 50, 1000}), dice.pick({5, 24, 1000}),
                                     dice.pick({7, 1000}), dice.pick({2, 5, 12}), dice.pick({2, 3}))};
}

void check_against_host(const Trial& trial, const Solution& solution) {
  for (const auto& [name, values] : trial.solve_on_host(solution.initial)) {
    double worst = 0;
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
      const double error = std::abs(solution.final.at(name)[cell] - values[cell]) / (1 + std::abs(values[cell]));
      if (!(error <= worst)) worst = error;
    }
    INFO("field ", name);
    CHECK(worst < (trial.single ? 1e-5 : 1e-13));
  }
}

void check_same(const Solution& found, const Solution& expected, const Problem& problem) {
  for (const std::string& note : found.estimate.notes) CHECK_MESSAGE(!note.contains("cannot run"), note);
  CHECK(first_difference(found.final, expected.final) == "");
  REQUIRE(found.probes.size() == expected.probes.size());
  CHECK(std::ranges::equal(found.probes, expected.probes, {}, &Row::values, &Row::values));
  REQUIRE(std::ranges::equal(found.diagnostics, expected.diagnostics, {}, &Row::step, &Row::step));
  const double magnitude = static_cast<double>(problem.grid.cell_count()) * problem.grid.cell_volume();
  for (std::size_t row = 0; row < found.diagnostics.size(); ++row) {
    CHECK(std::abs(found.diagnostics[row].values[0] - expected.diagnostics[row].values[0]) < 1e-13 * magnitude);
  }
}

void run_trials(int dims) {
  const std::vector<int> seeds = numbers_in("HALOCLINE_SEEDS", "1 6");
  for (int seed = seeds.at(0); seed < seeds.at(0) + seeds.at(1); ++seed) {
    Dice dice(100 * seed + dims);
    Trial trial(dims, dice);
    for (int size = 0; size < 3; ++size) {
      trial.resize(dice, size == 0 ? 400 : 40'000);
      const std::string config = trial.config();
      INFO(fmt::format("seed {}, radius {}, box {}, {}\n{}", seed, trial.radius, trial.box, trial.method, config));
      const Problem plain = problem_of(config, {{"engine.sweep", "plain"}, {"devices.use", "0"}}, trial.plugin());
      const Solution expected = solve(plain);
      if (size == 0) check_against_host(trial, expected);

      for (const char* sweep : {"cpu", size == 0 ? "plain" : "gpu"}) {
        std::vector<Override> overrides;
        if (size == 1 && sweep == std::string_view("gpu")) overrides = random_gpu_shape(dice, plain);
        if (overrides.empty()) overrides = random_split(dice, sweep);
        if (size == 1 && dims > 1 && sweep == std::string_view("cpu")) overrides.push_back(random_cpu_tile(dice));
        std::string options;
        for (const auto& [key, value] : overrides) options += fmt::format(" --{}='{}'", key, value);
        INFO(options);
        const auto random_repartition = [&](Simulation& simulation) {
          std::vector<double> shares(simulation.get_estimate().decomposition.workers.size());
          for (double& share : shares) share = 1 + dice.below(9);
          if (size == 2) simulation.repartition(shares);
        };
        check_same(solve(problem_of(config, overrides, trial.plugin()), random_repartition), expected, plain);
      }
    }
  }
}

TEST_CASE("random problems in 1D") { run_trials(1); }
TEST_CASE("random problems in 2D") { run_trials(2); }
TEST_CASE("random problems in 3D") { run_trials(3); }

// These get kernels of their own: longer blocks, constant pitches, and stores that bypass the cache.
TEST_CASE("grids that outgrow the caches") {
  const char* heat = "plugin = heat\n[parameters]\nalpha = 1";
  const char* wave = "plugin = wave\n[parameters]\nc = 1 + random(2)\norder = 8";
  for (const auto& [physics, cells, steps] : {std::tuple{heat, "3400003", 221},
                                              {heat, "4099 2051", 29},
                                              {heat, "301 260 109", 29},
                                              {wave, "301 260 41", 5}}) {
    const std::string config = fmt::format(
        "precision = float\n{}\n[grid]\ncells = {}\n[time]\nsteps = {}\n[initial]\nu = random(1)\n"
        "[boundary]\nall = dirichlet(0.5)\n",
        physics, cells, steps);
    INFO(config);
    const auto solve_with = [&](const char* sweep) {
      const Problem problem = problem_of(config, {{"engine.sweep", sweep}, {"devices.use", "0"}});
      return solve(problem).final;
    };
    const Fields expected = solve_with("plain");
    for (const char* sweep : {"cpu", "gpu"}) CHECK(first_difference(solve_with(sweep), expected) == "");
  }
}

}  // namespace
}  // namespace halocline::test
