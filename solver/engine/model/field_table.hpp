// The arrays that a problem stores on a device, and the variables that a cell sees.
#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "common/box.hpp"
#include "engine/model/stability_limit.hpp"

namespace halocline {

struct FieldDescriptor {
  enum class Role {
    field,
    stage_storage,  // what a Runge-Kutta method keeps of a field from one stage to the next
    parameter,      // one that varies in space but not in time
    sponge_target,  // a field's initial state, towards which the sponge layers relax it
    backup,         // a field before the latest steps, to undo them or to measure their change
    baseline,       // a field's initial state, for the steady-state test
  };

  std::string name;  // of the field or parameter that it holds, or that it is a copy of
  Role role = Role::field;
  int declaration_index = 0;  // in Problem::parameters for a parameter, else in Problem::fields
  Precision element_type = Precision::double_;
  Box storage_box;           // its cells in the whole grid, without ghost cells
  int ghost_width = 0;       // cells beyond the storage box that hooks may read
  std::bitset<3> centering;  // per axis: set if values lie on the cells' lower faces, clear if at their centres

  // The position of the value with index 0 along `axis`, in cells from the grid's origin.
  [[nodiscard]] double get_offset(int axis) const { return centering[axis] ? 0 : 0.5; }
};

// Arrays are sorted so that each class is a prefix, and a kernel loops over a class with one compile-time bound:
//
//   | read at an offset | other prognostic | stage storage | only read by steps | not used by steps |
//   0            halo_count     prognostic_count     written_count        accessed_count          size()
//
// A cell's variables are the arrays, then the computed parameters, then the plugin's outputs, then a constant zero.
class FieldTable {
 public:
  using Role = FieldDescriptor::Role;

  FieldTable(const Problem& problem, const StabilityLimit& limit);

  int halo_count = 0;
  int prognostic_count = 0;
  int written_count = 0;
  int accessed_count = 0;
  std::vector<int> computed_parameters;  // indices in Problem::parameters of those that need no array
  std::vector<std::string> outputs;

  [[nodiscard]] int size() const { return static_cast<int>(arrays_.size()); }
  [[nodiscard]] const FieldDescriptor& operator[](int array) const { return arrays_[array]; }
  // The arrays of a role that copies every prognostic field, in the fields' order. Empty if the problem has none.
  [[nodiscard]] Range get_copies(Role role) const;

  [[nodiscard]] int get_first_output() const { return size() + static_cast<int>(computed_parameters.size()); }
  [[nodiscard]] int get_variable_count() const { return get_first_output() + static_cast<int>(outputs.size()) + 1; }
  // The variable of a field, parameter or output. Any other name gives the constant zero.
  [[nodiscard]] int find_variable(const std::string& name) const;

  // The field that `array` holds or copies.
  [[nodiscard]] const Field& get_field(int array) const { return problem_.fields[arrays_[array].declaration_index]; }
  // What the config gives to fill `array` with, or null.
  [[nodiscard]] const CellValues* find_initial_values(int array) const;
  // Whether `hook` assigns the field or output `name`.
  [[nodiscard]] bool is_assigned(const std::optional<HookUsage>& hook, const std::string& name) const;

 private:
  // Returns the new size.
  int append(const std::vector<FieldDescriptor>& arrays);
  void append_copies(Role role);

  const Problem& problem_;
  std::vector<FieldDescriptor> arrays_;
};

}  // namespace halocline
