#include "engine/model/reduction_values.hpp"

#include <cmath>

namespace halocline {
namespace {

using Kind = Declaration::Kind;

Kind get_reduction_kind(const Model& model, int quantity) {
  if (quantity >= ReductionValues::get_diagnostics_end(model)) return Kind::max;
  if (quantity > HC_FIRST_DIAGNOSTIC) return model.diagnostics[quantity - HC_FIRST_DIAGNOSTIC - 1]->kind;
  if (quantity == HC_FIRST_DIAGNOSTIC) return Kind::sum;
  return quantity == HC_LIMIT ? Kind::min : Kind::max;
}

}  // namespace

int ReductionValues::get_count(const Model& model, Scope scope) {
  if (scope != Scope::all) return scope == Scope::limit ? HC_FIRST_DIAGNOSTIC : 0;
  return get_diagnostics_end(model) + (!model.fields.get_copies(FieldDescriptor::Role::baseline).empty()
                                           ? HC_CHANGE_KINDS * model.fields.prognostic_count
                                           : 0);
}

int ReductionValues::get_diagnostics_end(const Model& model) {
  return HC_FIRST_DIAGNOSTIC + 1 + static_cast<int>(model.diagnostics.size());
}

std::vector<FieldChange> ReductionValues::get_field_changes(const Model& model) const {
  std::vector<FieldChange> changes;
  for (std::size_t first = get_diagnostics_end(model); first < values.size(); first += HC_CHANGE_KINDS) {
    changes.push_back({values[first + HC_STEP_CHANGE], values[first + HC_TOTAL_CHANGE], values[first + HC_MAGNITUDE]});
  }
  return changes;
}

void ReductionValues::combine(const Model& model, const ReductionValues& part) {
  if (values.empty()) {
    values = part.values;
    return;
  }
  for (int quantity = 0; quantity < std::ssize(values); ++quantity) {
    const Kind kind = get_reduction_kind(model, quantity);
    double& total = values[quantity];
    const double value = part.values[quantity];
    if (kind == Kind::sum) {
      total += value;
    } else if (std::isnan(value) || (kind == Kind::min ? value < total : value > total)) {
      total = value;
    }
  }
}

bool ReductionValues::is_sum(const Model& model, int quantity) {
  return get_reduction_kind(model, quantity) == Kind::sum;
}

}  // namespace halocline
