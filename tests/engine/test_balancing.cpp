// Load balancing on two real devices, which POCL_DEVICES="pthread pthread" provides. A plugin that is hundreds of
// times more expensive in one part of the grid simulates a slow device, so the result does not depend on the
// machine's speed.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "engine/solve.hpp"

namespace halocline::test {
namespace {

constexpr Index cells = 8192;
constexpr const char* plugin = R"(
//@ field u
//@ parameter expensive_below
//@ parameter expensive_above
void update(CELL) {
  real mean = (along(u, 0, -1) + along(u, 0, 1)) / 2;
  const bool is_expensive = t < 2 ? x < expensive_below : x > expensive_above;
  for (int n = 0; n < (is_expensive ? 2000 : 0); ++n) mean = sqrt(mean * mean + 1e-9);
  next(u) = mean;
})";

Problem make_problem(const std::string& devices, Index steps) {
  return problem_of(fmt::format("plugin = test.cl\n[grid]\ncells = {}\nsize = 1\n[time]\nsteps = {}\n[parameters]\n"
                                "expensive_below = 0.25\nexpensive_above = 0.75\n[initial]\nu = random(1)\n[boundary]\n"
                                "all = periodic\n[output]\ndiagnostics_steps = 1\n[engine]\nsweep = plain\n",
                                cells, steps),
                    {{"devices.use", devices}}, plugin);
}

TEST_CASE("two devices are split by measured speed, and the subdomain boundary follows the load") {
  std::vector<int> devices;
  for (const Device& device : discover_devices().devices) {
    if (device.platform == "Portable Computing Language") devices.push_back(device.index);
  }
  REQUIRE(devices.size() == 2);
  const Problem problem = make_problem(fmt::format("{}", fmt::join(devices, ",")), 1000);
  Communicator communicator;
  Simulation simulation(problem, selection_for(problem), communicator);
  const auto get_boundary_index = [&] { return simulation.get_estimate().decomposition.workers[0].slices.end; };
  CHECK(get_boundary_index() < 3 * cells / 8);

  while (get_boundary_index() <= cells / 2)
    REQUIRE(simulation.advance().termination == Progress::TerminationReason::running);
  simulation.advance(simulation.step() + 1);
  const Solution expected = solve(make_problem(std::to_string(devices[0]), simulation.step()));
  CHECK(first_difference(fields_of(simulation, problem), expected.final) == "");
}

}  // namespace
}  // namespace halocline::test
