// Detects whether an MPI launcher started this process, and connects it to the other ranks.
#pragma once

#include <memory>

#include "engine/comm/communicator.hpp"

namespace halocline {

bool is_started_by_mpirun();

// Loads the MPI module only if there are several ranks. Call it once, before any use of OpenCL.
std::unique_ptr<Communicator> create_communicator();

// Throws InputError if srun started this process as one of several tasks that MPI does not connect.
void reject_independent_tasks(const Communicator& communicator);

}  // namespace halocline
