// Turns the workers' samples of single cells into rows of probe values.
#pragma once

#include "engine/runtime/worker.hpp"
#include "engine/types.hpp"

namespace halocline {

std::vector<std::string> get_probe_columns(const Model& model);

// Fills `rows`, which have the steps and times at which `reports` were sampled, with a value per column.
void interpolate_probes(const Model& model, const std::vector<StepBatchResult>& results, std::vector<Row>& rows);

}  // namespace halocline
