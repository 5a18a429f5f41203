// Prepares the work that the driver sends to the workers, and combines their results.
#pragma once

#include "engine/runtime/worker.hpp"
#include "engine/stepping/schedule.hpp"

namespace halocline {

// The table for the next `steps` steps of `schedule`.
TimeTable create_time_table(const Model& model, const Schedule& schedule, Index steps);

// A batch that takes no step, and computes the reductions in `scope` at `time`.
StepBatch create_reduction_batch(const Model& model, double time, double dt,
                                 ReductionValues::Scope scope = ReductionValues::Scope::limit);

// Selects the values of `name`, one of Problem::get_output_names().
FieldSelector select_output(const Model& model, const std::string& name);

// Throws InputError if the plugin read outside its stencil.
ReductionValues combine_reductions(const Model& model, const std::vector<StepBatchResult>& results);

}  // namespace halocline
