// Decides whether a run has reached its steady state, from the changes of each field.
#pragma once

#include <span>

#include "engine/model/reduction_values.hpp"

namespace halocline {

struct SteadyTest {
  double tolerance = 0;  // time.steady_tolerance
  double dt = 0;
  double time = 0;
  double remaining_time = 0;

  // The time for which a field is assumed to keep its present rate of change.
  [[nodiscard]] double get_extrapolation_time() const;
  // Whether the field changes slower than `tolerance`, and its extrapolated change is negligible, for all `fields`.
  [[nodiscard]] bool is_satisfied(std::span<const FieldChange> fields) const;
};

}  // namespace halocline
