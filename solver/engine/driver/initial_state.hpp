// Loads the state from which stepping begins.
#pragma once

#include "engine/runtime/worker_group.hpp"
#include "engine/stepping/schedule.hpp"

namespace halocline {

// Loads the initial state, or `resumed` if that is not null, and chooses dt.
Schedule load_state(const Model& model, WorkerGroup& worker_group, const Checkpoint* resumed);

// Whether the start hook runs before the stability limit is measured. One that reads dt must run afterwards.
bool starts_before_limit(const Model& model);

// The array of a previous time level depends on dt. This converts it from `before.dt` to `after.dt`, through the form
// that [initial] gives.
void convert_history(const Model& model, WorkerGroup& worker_group, const TimeTable& before, const TimeTable& after);

}  // namespace halocline
