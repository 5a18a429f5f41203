#include "engine/solve.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "common/containers.hpp"
#include "config/problem_reader.hpp"
#include "scratch_directory.hpp"

namespace halocline::test {
namespace {

template <typename Real>
void widen(std::span<const std::byte> bytes, std::vector<double>::iterator to) {
  std::vector<Real> values(bytes.size() / sizeof(Real));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  std::ranges::copy(values, to);
}

}  // namespace

Problem problem_of(const std::string& config, const std::vector<Override>& overrides, const std::string& plugin) {
  ScratchDirectory directory;
  directory.write("test.cl", plugin);
  return parse_problem(config, directory.path() / "test.ini", overrides);
}

Selection selection_for(const Problem& problem) {
  static const Machine machine = discover_devices();
  return select_devices(machine, problem.devices.use, problem.precision, {});
}

Fields fields_of(Simulation& simulation, const Problem& problem) {
  Fields fields;
  for (const std::string& name : problem.get_output_names()) {
    std::vector<double>& values = fields[name];
    values.resize(problem.grid.cell_count());
    simulation.read(name, [&](int /*channel*/, Index first, std::span<const std::byte> bytes) {
      (problem.precision == Precision::single ? widen<float> : widen<double>)(bytes, values.begin() + first);
    });
  }
  return fields;
}

Solution solve(const Problem& problem, const std::function<void(Simulation&)>& between) {
  Communicator alone;
  Simulation simulation(problem, selection_for(problem), alone);
  Solution solution;
  solution.initial = fields_of(simulation, problem);
  while (solution.termination == Progress::TerminationReason::running) {
    const Progress progress = simulation.advance();
    append_range(solution.probes, progress.probes);
    if (progress.diagnostics) solution.diagnostics.push_back(*progress.diagnostics);
    if (progress.snapshot) solution.snapshots.push_back({simulation.step(), simulation.time(), {}});
    solution.termination = progress.termination;
    if (between) between(simulation);
  }
  solution.final = fields_of(simulation, problem);
  solution.estimate = simulation.get_estimate();
  return solution;
}

std::string first_difference(const Fields& found, const Fields& expected) {
  for (const auto& [name, values] : expected) {
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
      const double value = found.at(name).at(cell);
      if (std::bit_cast<std::uint64_t>(value) == std::bit_cast<std::uint64_t>(values[cell])) continue;
      return fmt::format("{}[{}] is {}, not {}", name, cell, value, values[cell]);
    }
  }
  return "";
}

}  // namespace halocline::test
