#include "engine/model/field_table.hpp"

#include <algorithm>
#include <ranges>

#include "common/containers.hpp"
#include "engine/model/field_usage.hpp"
#include "engine/model/integrator.hpp"

namespace halocline {

FieldTable::FieldTable(const Problem& problem, const StabilityLimit& limit) : problem_(problem) {
  const Plugin& plugin = problem.plugin;
  const HookUsage stepping = plugin.merge_usage(HookPhase::stepping);
  const auto describe = [&](const std::string& name, const std::string& declared, Role role, int index) {
    const int ghost_width = plugin.is_read_at_offset(declared) ? problem.radius : 0;
    return FieldDescriptor{name, role, index, problem.precision, {{}, problem.grid.cells}, ghost_width, {}};
  };
  std::vector<FieldDescriptor> halo_fields, pointwise_fields, read_arrays, unused_arrays;
  const auto add_constant_array = [&](const FieldDescriptor& array, const std::string& declared) {
    const bool is_read =
        stepping.read.contains(declared) || (limit.is_checked_each_step && plugin.max_dt->read.contains(declared));
    (is_read ? read_arrays : unused_arrays).push_back(array);
  };

  const auto field_indices = std::views::iota(0, static_cast<int>(problem.fields.size()));
  const bool has_prognostic_field =
      std::ranges::any_of(field_indices, [&](int index) { return is_prognostic(problem, index); });
  for (const int index : field_indices) {
    const Field& field = problem.fields[index];
    const FieldDescriptor array = describe(field.name, field.declared, Role::field, index);
    // The kernels need one prognostic field, even for a plugin that changes nothing.
    if (has_prognostic_field ? is_prognostic(problem, index) : index == 0) {
      (array.ghost_width > 0 ? halo_fields : pointwise_fields).push_back(array);
    } else {
      add_constant_array(array, field.declared);
    }
  }
  for (int index = 0; index < std::ssize(problem.parameters); ++index) {
    const auto& [name, value, is_at_ghost] = problem.parameters[index];
    const auto* formula = std::get_if<Formula>(&value.from);
    if (formula != nullptr && (!formula->uses_space() || formula->uses_time())) {
      computed_parameters.push_back(index);
    } else {
      add_constant_array(describe(name, name, Role::parameter, index), name);
    }
  }
  for (const Declaration& declaration : plugin.declarations) {
    if (declaration.kind == Declaration::Kind::output) outputs.push_back(declaration.name);
  }

  halo_count = append(halo_fields);
  prognostic_count = append(pointwise_fields);
  for (int copy = 0; copy < get_integrator(problem).storage_count; ++copy) append_copies(Role::stage_storage);
  written_count = size();
  if (problem.absorbing != decltype(problem.absorbing){}) append_copies(Role::sponge_target);
  accessed_count = append(read_arrays);
  append(unused_arrays);
  if (problem.time.steady_tolerance || limit.is_adaptive) append_copies(Role::backup);
  if (problem.time.steady_tolerance) append_copies(Role::baseline);
}

int FieldTable::append(const std::vector<FieldDescriptor>& arrays) {
  append_range(arrays_, arrays);
  return size();
}

void FieldTable::append_copies(Role role) {
  for (int array = 0; array < prognostic_count; ++array) {
    FieldDescriptor copy = arrays_[array];
    copy.role = role;
    copy.ghost_width = 0;
    arrays_.push_back(std::move(copy));
  }
}

Range FieldTable::get_copies(Role role) const {
  const Index first = std::ranges::find(arrays_, role, &FieldDescriptor::role) - arrays_.begin();
  return {first, first + std::ranges::count(arrays_, role, &FieldDescriptor::role)};
}

int FieldTable::find_variable(const std::string& name) const {
  for (int array = 0; array < size(); ++array) {
    if (arrays_[array].name == name && find_initial_values(array) != nullptr) return array;
  }
  for (int n = 0; n < std::ssize(computed_parameters); ++n) {
    if (problem_.parameters[computed_parameters[n]].name == name) return size() + n;
  }
  return get_first_output() + static_cast<int>(std::ranges::find(outputs, name) - outputs.begin());
}

const CellValues* FieldTable::find_initial_values(int array) const {
  const FieldDescriptor& descriptor = arrays_[array];
  if (descriptor.role == Role::field) return &get_field(array).initial;
  return descriptor.role == Role::parameter ? &problem_.parameters[descriptor.declaration_index].value : nullptr;
}

bool FieldTable::is_assigned(const std::optional<HookUsage>& hook, const std::string& name) const {
  const int variable = find_variable(name);
  return hook && hook->assigned.contains(variable < size() ? get_field(variable).declared : name);
}

}  // namespace halocline
