// The steps of loading a problem, in the order they run. Each fills its part of the Problem from the earlier parts.
#pragma once

#include "config/inputs.hpp"
#include "config/settings.hpp"
#include "config/values.hpp"
#include "problem/problem.hpp"

namespace halocline {

// The number of axes alone: masks depend on it, and the cell counts may depend on masks.
void read_dimensions(const Settings& settings, InputArrays& arrays, Problem& problem);
// Parameters, options, masks and the radius. Defines the constants in `values`.
void read_parameters(const Settings& settings, InputArrays& arrays, ValueReader& values, Problem& problem);
void read_grid(const Settings& settings, InputArrays& arrays, const ValueReader& values, Problem& problem);
void read_fields(const Settings& settings, InputArrays& arrays, const ValueReader& values, Problem& problem);
void read_boundaries(const Settings& settings, const ValueReader& values, Problem& problem);
void read_sources_and_probes(const Settings& settings, const ValueReader& values, Problem& problem);
// [time], [output], [devices] and [engine].
void read_run_settings(const Settings& settings, const ValueReader& values, Problem& problem);
void check_float_range(const Problem& problem);

// Whether `name` is a vector's component along an axis that the grid does not have.
bool is_unused_component(const Problem& problem, const std::string& name);

}  // namespace halocline
