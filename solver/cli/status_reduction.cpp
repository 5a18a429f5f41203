#include "cli/status_reduction.hpp"

#include <fmt/core.h>

namespace halocline {

Failure reduce_exit_status(Communicator& communicator, const std::function<int()>& command) {
  Failure local;
  try {
    local.status = command();
  } catch (const Interrupted&) {
    // The rank that caused the interruption reports the error.
  } catch (...) {
    local = describe_failure(std::current_exception());
    if (communicator.rank() > 0)
      local.message += fmt::format(" (on rank {}, host {})", communicator.rank(), get_host_name());
  }
  communicator.finalize(!local.message.empty());

  const std::vector<int> failed = communicator.all_gather<int>({local.message.empty() ? 0 : 1});
  const auto first = std::ranges::max_element(failed) - failed.begin();
  if (first != communicator.rank()) local.message.clear();
  const std::vector<char> message = communicator.all_gather(std::vector(local.message.begin(), local.message.end()));
  return {communicator.all_gather(std::vector{local.status})[first], {message.begin(), message.end()}};
}

}  // namespace halocline
