#include "cli/synthetic_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cli/sample_config.hpp"
#include "common/containers.hpp"
#include "config/problem_reader.hpp"

namespace halocline {
namespace {

// No tile size divides these cell counts, and each half of a grid is thicker than the widest halo of one step.
constexpr std::array synthetic_cells{"5003", "139 151", "37 35 71"};
constexpr double timed_seconds = 0.3;

bool has_input_array(const CellValues& values) { return !std::holds_alternative<Formula>(values.from); }

// Input files fix the grid's shape, so a problem with any cannot be enlarged.
bool can_grow(const Problem& problem) {
  return std::ranges::none_of(problem.fields, has_input_array, &Field::initial) &&
         std::ranges::none_of(problem.parameters, has_input_array, &Parameter::value);
}

}  // namespace

Problem create_synthetic_problem(const Plugin& plugin, int dims, const SyntheticInput& input,
                                 const std::vector<Override>& overrides) {
  const std::string text = create_sample_config(plugin, plugin.name, dims, input.parameter);
  std::vector<Override> synthetic_overrides{{"plugin", plugin.path.string()},
                                            {"grid.cells", synthetic_cells.at(dims - 1)}};
  const auto parse = [&] {
    std::vector<Override> all = synthetic_overrides;
    append_range(all, overrides);
    return parse_problem(text, synthetic_config_name, all);
  };
  const Problem sample = parse();
  if (sample.time.steps) synthetic_overrides.push_back({"time.steps", "13"});
  for (int seed = 0; const Field& field : sample.fields) {
    if (!field.is_output) continue;
    synthetic_overrides.push_back({"initial." + field.name, fmt::format("{} + {:g} * random({})", input.lowest,
                                                                        input.highest - input.lowest, ++seed)});
  }
  return parse();
}

SweepResult run_sweep(Problem problem, Sweep sweep, const std::vector<Device>& devices) {
  problem.engine.sweep = sweep;
  problem.devices.shares.assign(devices.size(), 1);
  Communicator alone;
  Simulation simulation(problem, {devices, false, {}}, alone);
  while (simulation.advance().termination == Progress::TerminationReason::running) {
  }

  const auto real_bytes = static_cast<Index>(bytes_per_real(problem.precision));
  const Index cells = problem.grid.cell_count();
  Bytes bits;
  const auto append = [&]() -> FieldSink {
    const Index start = std::ssize(bits);
    bits.resize(start + simulation.channels() * cells * real_bytes);
    return [&, start](int channel, Index first, std::span<const std::byte> values) {
      std::ranges::copy(values, bits.begin() + start + (channel * cells + first) * real_bytes);
    };
  };
  for (const std::string& name : problem.get_output_names()) simulation.read(name, append());
  for (const Simulation::StateArray& array : simulation.list_state_arrays()) {
    if (!array.equals_output) simulation.read_state(array.name, append());
  }
  return {std::move(bits), simulation.get_estimate()};
}

double measure_speed(Problem problem, const Device& device) {
  Grid& grid = problem.grid;
  if (can_grow(problem)) {
    // Integrators and buffers take up to six copies of a field; the rest is left to others.
    const double room = static_cast<double>(device.memory_bytes) / 16 / sizeof(double) /
                        static_cast<double>(problem.fields.size() + problem.parameters.size());
    const double cells = std::min(room, device.kind == DeviceKind::cpu ? 0x1p22 : 0x1p27);
    const auto side = static_cast<Index>(std::round(std::pow(cells, 1.0 / grid.dims)));
    for (int axis = 0; axis < grid.dims; ++axis) grid.cells[axis] = std::max(grid.cells[axis], side);
  }
  problem.time.end.reset();
  problem.time.steps = 1'000'000;
  Communicator alone;
  Simulation simulation(problem, {{device}, false, {}}, alone);
  const auto step_for = [&](double seconds) {
    const double until = simulation.stepping_seconds() + seconds;
    const Index first = simulation.step();
    while (simulation.advance().termination == Progress::TerminationReason::running &&
           (simulation.step() == first || simulation.stepping_seconds() < until)) {
    }
  };
  step_for(0);  // a driver may compile at the first launch
  const Index first = simulation.step();
  const double start = simulation.stepping_seconds();
  step_for(timed_seconds);
  return static_cast<double>(grid.cell_count() * (simulation.step() - first)) / (simulation.stepping_seconds() - start);
}

}  // namespace halocline
