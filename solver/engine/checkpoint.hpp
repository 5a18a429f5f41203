// The stored state from which a simulation resumes.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "problem/array_source.hpp"

namespace halocline {

// What an exact resume needs: `Simulation::get_state_numbers()`, and an array for each of
// `Simulation::list_state_arrays()`.
struct Checkpoint {
  std::function<double(const std::string& name)> number;
  std::function<std::optional<double>(const std::string& name)> find_number;         // empty if it is not there
  std::function<std::shared_ptr<const ArraySource>(const std::string& name)> array;  // null if it is not there
};

}  // namespace halocline
