// Lists the stored fields and reads [initial].
#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "config/section_readers.hpp"
#include "config/value_tokenizer.hpp"

namespace halocline {
namespace {

using Kind = Declaration::Kind;

std::string format_component_name(const Declaration& vector, int axis) {
  return fmt::format("{}_{}", vector.name, "xyz"[axis]);
}

// The stored scalars behind a declaration, without their initial values.
std::vector<Field> expand(const Declaration& declaration, int dims) {
  std::vector<Field> fields;
  if (declaration.kind == Kind::field || declaration.kind == Kind::state) {
    fields.push_back({declaration.name, declaration.name, -1, declaration.kind == Kind::field, {}, {}});
  }
  for (int axis = 0; declaration.kind == Kind::vector && axis < dims; ++axis) {
    fields.push_back({format_component_name(declaration, axis), declaration.name, axis, true, {}, {}});
  }
  return fields;
}

void check_names(const Section& initial, const ValueReader& values, const Problem& problem) {
  std::vector<std::string> names;
  for (const Field& field : problem.fields) {
    if (field.is_output) names.push_back(field.name);
  }
  for (const auto& [key, entry] : initial.entries) {
    if (std::ranges::contains(names, key)) continue;
    if (!is_unused_component(problem, key)) {
      throw InputError(entry.where, fmt::format("plugin '{}' has no field {} to set; {}", problem.plugin.name,
                                                excerpt(key), suggest(key, names)));
    }
    if (!values.formula(entry, Varies::in_space).is_zero()) {
      throw InputError(entry.where, fmt::format("a {}D grid has no component '{}'; remove it or set it to 0",
                                                problem.grid.dims, key));
    }
  }
}

}  // namespace

bool is_unused_component(const Problem& problem, const std::string& name) {
  for (const Declaration& declaration : problem.plugin.declarations) {
    for (int axis = problem.grid.dims; declaration.kind == Kind::vector && axis < 3; ++axis) {
      if (format_component_name(declaration, axis) == name) return true;
    }
  }
  return false;
}

void read_fields(const Settings& settings, InputArrays& arrays, const ValueReader& values, Problem& problem) {
  const Section& initial = settings["initial"];
  for (const Declaration& declaration : problem.plugin.declarations) {
    for (Field& field : expand(declaration, problem.grid.dims)) {
      if (problem.fields.size() == limits::fields) {
        throw InputError(declaration.where,
                         fmt::format("the limit is {} stored fields, counting a vector's components; declare fewer",
                                     limits::fields));
      }
      const Entry* given = field.is_output ? initial.find(field.name) : nullptr;
      const Entry entry =
          given != nullptr ? *given : Entry{field.name, declaration.default_text.value_or("0"), declaration.where};
      if (const auto array = arrays.open(entry)) {
        field.initial = {array, entry.where};
      } else {
        field.initial = {values.formula(entry, Varies::in_space), entry.where};
      }
      problem.fields.push_back(std::move(field));
    }
  }
  check_names(initial, values, problem);
}

}  // namespace halocline
