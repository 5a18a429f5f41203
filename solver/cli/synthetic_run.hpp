// Short runs of a plugin on synthetic input, for `solver check`.
#pragma once

#include <string>
#include <vector>

#include "config/problem_reader.hpp"
#include "devices/device.hpp"
#include "engine/simulation.hpp"

namespace halocline {

// The file name in error messages about the synthetic config.
inline constexpr const char* synthetic_config_name = "the synthetic config";

// The values from which a synthetic problem is generated.
struct SyntheticInput {
  double lowest;  // the fields start with random values in this range
  double highest;
  double parameter;  // for parameters without a default
};

// `overrides` take precedence over the synthetic values.
Problem create_synthetic_problem(const Plugin& plugin, int dims, const SyntheticInput& input,
                                 const std::vector<Override>& overrides);

struct SweepResult {
  Bytes bits;  // of all fields, states and outputs
  RunEstimate estimate;
};

// Runs to the end, with a worker on each of `devices`.
SweepResult run_sweep(Problem problem, Sweep sweep, const std::vector<Device>& devices);

// Cell updates per second with the default engine settings, on a grid large enough for the device.
double measure_speed(Problem problem, const Device& device);

}  // namespace halocline
