// What the plugin's max_dt depends on, and therefore when the engine must evaluate it.
#pragma once

#include "problem/problem.hpp"

namespace halocline {

struct StabilityLimit {
  explicit StabilityLimit(const Problem& problem);

  bool depends_on_state = false;
  bool varies = false;                // with the state or with t
  bool is_adaptive = false;           // an automatic dt follows it, and steps above it are repeated
  bool is_checked_each_step = false;  // the sweeps compare a given dt with it
  // Around a source, a sweep's later substeps are wrong until the point patches replace them, and so is their limit.
  bool forbids_fusion = false;
};

}  // namespace halocline
