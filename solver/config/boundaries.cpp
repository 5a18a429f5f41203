// Reads [boundary], and decides which condition holds for each field on each side.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/containers.hpp"
#include "common/text.hpp"
#include "config/condition.hpp"
#include "config/section_readers.hpp"
#include "config/value_tokenizer.hpp"

namespace halocline {
namespace {

using Kind = Boundary::Kind;

std::string format_side_name(int axis, int side) { return fmt::format("{}{}", "xyz"[axis], side == 0 ? "min" : "max"); }

bool needs_boundary(const Problem& problem, const Field& field) {
  return problem.radius > 0 && problem.plugin.is_read_at_offset(field.declared);
}

class BoundaryReader {
 public:
  BoundaryReader(const Section& section, const ValueReader& values, Problem& problem)
      : section_(section), problem_(problem) {
    for (Field& field : problem.fields) {
      if (needs_boundary(problem, field)) bounded_fields_.push_back(&field);
    }
    for (const auto& [key, entry] : section.entries) given_[key] = read_condition(entry, values);
    if (const auto& fallback = problem.plugin.boundary) {
      fallback_ = read_condition({"boundary", fallback->text, fallback->where}, values);
    }
  }

  void read() {
    for (const auto& [key, condition] : given_) check_target(key, condition);
    for (int axis = 0; axis < problem_.grid.dims; ++axis) {
      read_periodic(axis);
      for (const int side : {0, 1}) read_side(axis, side);
    }
    for (const auto& [key, condition] : given_) check_takes_effect(key, condition);
  }

 private:
  // The most specific condition for `field`, or for no field in particular. Null if there is none.
  [[nodiscard]] const Condition* choose(const Field* field, int axis, int side) const {
    const std::string name = format_side_name(axis, side);
    std::vector<std::string> keys;
    if (field != nullptr) {
      keys = {field->name + "." + name, field->declared + "." + name, field->name + ".all", field->declared + ".all"};
    }
    keys.insert(keys.end(), {name, "all"});
    for (const std::string& key : keys) {
      if (const auto found = given_.find(key); found != given_.end()) return &found->second;
    }
    return fallback_ ? &*fallback_ : nullptr;
  }

  // Returns the condition on this side for each field that needs one. With no such field, it returns the side's general
  // condition, which can still be periodic or absorbing.
  [[nodiscard]] std::vector<const Condition*> select_conditions(int axis, int side) const {
    std::vector<const Condition*> chosen;
    for (const Field* field : bounded_fields_) {
      chosen.push_back(choose(field, axis, side));
      if (chosen.back() != nullptr) continue;
      throw InputError(
          section_.where,
          fmt::format("field '{0}' has no boundary condition on {1}; add {1} = ... or all = ... in [boundary]",
                      field->name, format_side_name(axis, side)));
    }
    if (chosen.empty()) chosen.push_back(choose(nullptr, axis, side));
    return chosen;
  }

  void read_periodic(int axis) {
    std::vector<const Condition*> both = select_conditions(axis, 0);
    append_range(both, select_conditions(axis, 1));
    const auto wraps = [](const Condition* c) { return c != nullptr && c->boundary.kind == Kind::periodic; };
    const auto first = std::ranges::find_if(both, wraps);
    problem_.periodic[axis] = first != both.end();
    if (!problem_.periodic[axis] || std::ranges::all_of(both, wraps)) return;
    // Report the error in the config rather than at the plugin's default, since the user can edit the config.
    const Condition* blamed = fallback_ && *first == &*fallback_ ? *std::ranges::find_if_not(both, wraps) : *first;
    throw InputError(
        blamed->boundary.where,
        fmt::format("axis {0} is only partly periodic; make {0}min and {0}max periodic for all fields, or neither",
                    "xyz"[axis]));
  }

  void read_side(int axis, int side) {
    const std::vector<const Condition*> chosen = select_conditions(axis, side);
    if (chosen[0] == nullptr) return;
    for (std::size_t i = 0; i < bounded_fields_.size(); ++i) {
      const Boundary& boundary = chosen[i]->boundary;
      if (chosen[i]->absorbing != chosen[0]->absorbing) {
        throw InputError((chosen[i]->absorbing == 0 ? boundary : chosen[0]->boundary).where,
                         fmt::format("absorbing() on {} applies to all fields; remove this condition",
                                     format_side_name(axis, side)));
      }
      if (boundary.kind == Kind::robin) check_robin(boundary, problem_.grid.spacing[axis]);
      bounded_fields_[i]->boundaries[axis][side] = boundary;
    }
    auto& layers = problem_.absorbing[axis];
    layers[side] = chosen[0]->absorbing;
    if (layers[0] + layers[1] > problem_.grid.cells[axis]) {
      throw InputError(
          chosen[0]->boundary.where,
          fmt::format("the absorbing layers along {} take {} of {} cells; make them thinner or the grid larger",
                      "xyz"[axis], layers[0] + layers[1], problem_.grid.cells[axis]));
    }
  }

  // A ghost cell's value is divided by 1 + A * distance / 2, with the distance to its mirror.
  void check_robin(const Boundary& boundary, double spacing) const {
    if (!boundary.coefficient.is_constant()) return;
    const double rounding = problem_.precision == Precision::single ? 1e-6 : 1e-14;
    for (int layer = 0; layer < problem_.radius; ++layer) {
      if (std::abs(1 + boundary.coefficient.evaluate() * (layer + 0.5) * spacing) > rounding) continue;
      throw InputError(
          boundary.where,
          fmt::format(
              "robin's A = {} leaves the ghost cell undetermined at this spacing; check its sign, or refine the grid",
              boundary.coefficient.evaluate()));
    }
  }

  static std::string get_target(const std::string& key) { return key.substr(0, key.rfind('.')); }
  static bool has_field_prefix(const std::string& key) { return key.contains('.'); }
  static bool addresses(const std::string& key, const Field& field) {
    return !has_field_prefix(key) || get_target(key) == field.name || get_target(key) == field.declared;
  }

  [[nodiscard]] bool covers(const std::string& key, int axis) const {
    return axis < problem_.grid.dims && (key.ends_with("all") || key[key.size() - 4] == "xyz"[axis]);
  }

  [[nodiscard]] bool is_used(const std::string& key) const {
    return covers(key, 0) || covers(key, 1) || covers(key, 2);
  }

  [[nodiscard]] std::vector<std::string> list_bounded_field_names(const std::string& key) const {
    std::vector<std::string> names;
    for (const Field* field : bounded_fields_) {
      if (addresses(key, *field)) names.push_back(field->name);
    }
    return names;
  }

  void check_target(const std::string& key, const Condition& condition) const {
    const Location& where = condition.boundary.where;
    const bool homogeneous = condition.boundary.value.is_zero();
    if (std::ranges::none_of(problem_.fields, [&](const Field& field) { return addresses(key, field); })) {
      if (is_unused_component(problem_, get_target(key)) && (homogeneous || !is_used(key))) return;
      std::vector<std::string> names(problem_.fields.size());
      std::ranges::transform(problem_.fields, names.begin(), &Field::name);
      throw InputError(
          where, fmt::format("plugin '{}' has no field {} in {}D; {}", problem_.plugin.name, excerpt(get_target(key)),
                             problem_.grid.dims, suggest(get_target(key), names)));
    }
    if (!is_used(key)) return;
    const std::string side = key.substr(key.rfind('.') + 1);
    if (const auto names = list_bounded_field_names(key); names.size() > 1 && !homogeneous) {
      throw InputError(where,
                       fmt::format("a non-zero value must name its field, as {} all need a boundary; write {}.{} = ...",
                                   fmt::join(names, ", "), names[0], side));
    }
    if (condition.absorbing > 0 && has_field_prefix(key) && bounded_fields_.size() > 1) {
      throw InputError(where, fmt::format("absorbing() acts on all fields; write {} = ... without the field", side));
    }
  }

  void check_takes_effect(const std::string& key, const Condition& condition) const {
    if (!has_field_prefix(key) || !list_bounded_field_names(key).empty() ||
        is_unused_component(problem_, get_target(key)))
      return;
    for (int axis = 0; axis < 3; ++axis) {
      if (!covers(key, axis) || (problem_.periodic[axis] && condition.boundary.kind == Kind::periodic)) continue;
      const std::string advice = bounded_fields_.empty()
                                     ? "remove it"
                                     : fmt::format("set it on {}", fmt::join(list_bounded_field_names("all"), " or "));
      throw InputError(condition.boundary.where,
                       fmt::format("this condition has no effect, as plugin '{}' reads no neighbours of '{}'; {}",
                                   problem_.plugin.name, get_target(key), advice));
    }
  }

  const Section& section_;
  Problem& problem_;
  std::vector<Field*> bounded_fields_;
  std::map<std::string, Condition> given_;  // by key
  std::optional<Condition> fallback_;
};

}  // namespace

void read_boundaries(const Settings& settings, const ValueReader& values, Problem& problem) {
  BoundaryReader(settings["boundary"], values, problem).read();
}

}  // namespace halocline
