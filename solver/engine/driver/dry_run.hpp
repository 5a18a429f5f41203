// Puts a plan and a schedule in the caller's terms.
#pragma once

#include "engine/planning/decomposition.hpp"
#include "engine/simulation.hpp"
#include "engine/stepping/schedule.hpp"

namespace halocline {

RunEstimate create_run_estimate(const Model& model, const Decomposition& plan, const Schedule& schedule);

}  // namespace halocline
