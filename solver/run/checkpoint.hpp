// The state that makes a field file a checkpoint, and its conversion to the engine's Checkpoint.
#pragma once

#include "engine/simulation.hpp"
#include "io/field_file.hpp"
#include "run/problem_record.hpp"

namespace halocline {

// Returns the content of /state for a file that also stores `fields`.
SavedState describe_state(const Problem& problem, const ProblemRecord& record, const Simulation& simulation,
                          const std::vector<std::string>& fields);

// Throws InputError if the file is not a checkpoint.
ProblemRecord read_problem_record(const FieldFileReader& file);

// The arrays are those of the present version of the problem's plugin.
Checkpoint open_checkpoint(const std::filesystem::path& path, const Problem& problem);

}  // namespace halocline
