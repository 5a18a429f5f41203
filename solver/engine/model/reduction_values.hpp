// The results of a reduction over part of the grid.
#pragma once

#include <vector>

#include "engine/abi.hpp"
#include "engine/model/model.hpp"

namespace halocline {

// Maxima over the cells of one field, in the order of hc_ChangeKind.
struct FieldChange {
  double step_change = 0;   // in the latest step
  double total_change = 0;  // since the initial state
  double magnitude = 0;
};

struct ReductionValues {
  enum class Scope { nothing, limit, all };  // `limit` stops before HC_FIRST_DIAGNOSTIC

  std::vector<double> values;  // indexed by hc_Quantity

  static int get_count(const Model& model, Scope scope);
  // Merges the values of `part`. Parts must be combined in a fixed order, so that sums are reproducible.
  void combine(const Model& model, const ReductionValues& part);
  // The index after the last diagnostic. With time.steady_tolerance, a FieldChange per prognostic field follows.
  static int get_diagnostics_end(const Model& model);
  [[nodiscard]] std::vector<FieldChange> get_field_changes(const Model& model) const;
  static bool is_sum(const Model& model, int quantity);
};

}  // namespace halocline
