// Combines the exit statuses of all ranks into one.
#pragma once

#include <functional>

#include "cli/exit_status.hpp"
#include "engine/comm/communicator.hpp"

namespace halocline {

// Runs `command`, which returns an exit status, on every rank. Every rank receives the failure of the lowest rank that
// failed other than by interruption. The message is empty if no rank failed.
Failure reduce_exit_status(Communicator& communicator, const std::function<int()>& command);

}  // namespace halocline
