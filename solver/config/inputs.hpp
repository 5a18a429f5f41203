// Opens the arrays that a config names, and checks them against the problem.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "config/settings.hpp"
#include "problem/problem.hpp"

namespace halocline {

class InputArrays {
 public:
  explicit InputArrays(const Settings& settings) : settings_(settings) {}

  // The array of a `file(PATH)` entry, or null for any other. A file that is named twice is opened once.
  std::shared_ptr<const ArraySource> open(const Entry& entry);

 private:
  const Settings& settings_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const ArraySource>> opened_;
};

// Rejects arrays that do not fit the grid or their use, and sets `problem.image`.
void check_arrays(Problem& problem);

}  // namespace halocline
