// Reads [source.NAME] and [probe.NAME].
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/text.hpp"
#include "config/section_readers.hpp"
#include "config/value_tokenizer.hpp"
#include "io/signal_file.hpp"

namespace halocline {
namespace {

// A sponge layer does not solve the plugin's equation, so a source or probe inside it gives a meaningless value.
void check_outside_sponge(const Entry& entry, const Problem& problem, int axis, double coordinate) {
  const double spacing = problem.grid.spacing[axis];
  const Interval extent = problem.grid.get_extent(axis);
  const Interval interior{extent.low + spacing * static_cast<double>(problem.absorbing[axis][0]),
                          extent.high - spacing * static_cast<double>(problem.absorbing[axis][1])};
  if (std::abs(coordinate - std::clamp(coordinate, interior.low, std::max(interior.low, interior.high))) <=
      1e-9 * spacing) {
    return;
  }
  throw InputError(entry.where, fmt::format("{0} = {1} lies inside the absorbing layer of {0}{2}; choose a value from "
                                            "{3:.15g} to {4:.15g}, or enlarge the grid",
                                            "xyz"[axis], coordinate, coordinate < interior.low ? "min" : "max",
                                            interior.low, interior.high));
}

Point read_point(const Entry& entry, const ValueReader& values, const Problem& problem) {
  const Grid& grid = problem.grid;
  const std::vector<double> list = values.numbers(entry, grid.dims == 1);
  if (std::ssize(list) != grid.dims) {
    throw InputError(entry.where,
                     fmt::format("'{}' is a point in {}D, but the grid is {}D; give one coordinate per axis", entry.key,
                                 list.size(), grid.dims));
  }
  Point point{};
  for (int axis = 0; axis < grid.dims; ++axis) {
    const auto [low, high] = grid.get_extent(axis);
    const double rounding = 1e-15 * (std::abs(low) + std::abs(high));
    if (list[axis] < low - rounding || list[axis] > high + rounding) {
      throw InputError(entry.where,
                       fmt::format("{} = {} lies outside the domain; choose a value from {:.15g} to {:.15g}",
                                   "xyz"[axis], list[axis], low, high));
    }
    point[axis] = std::clamp(list[axis], low, high);
    check_outside_sponge(entry, problem, axis, point[axis]);
  }
  return point;
}

int read_source_field(const Section& section, const Problem& problem) {
  std::vector<std::string> names;
  for (const Field& field : problem.fields) {
    if (field.is_output) names.push_back(field.name);
  }
  const Entry entry =
      names.size() == 1 && section.find("field") == nullptr ? Entry{"field", names[0], {}} : section.get("field");
  if (!std::ranges::contains(names, entry.text)) {
    throw InputError(entry.where, fmt::format("plugin '{}' has no field {}; {}", problem.plugin.name,
                                              excerpt(entry.text), suggest(entry.text, names)));
  }
  return static_cast<int>(std::ranges::find(problem.fields, entry.text, &Field::name) - problem.fields.begin());
}

std::variant<Formula, Signal> read_source_value(const Entry& entry, const Settings& settings,
                                                const ValueReader& values) {
  const std::optional<FileName> file = read_file_name(entry, settings.get_base_directory(entry));
  if (!file) return values.formula(entry, Varies::in_time);
  if (!file->dataset.empty()) {
    throw InputError(entry.where, "a source reads a whole table; save the columns t and value as a .csv file");
  }
  return read_signal(file->path, entry.where);
}

void add_probes(const Section& section, const ValueReader& values, Problem& problem) {
  const bool is_line =
      section.find("from") != nullptr || section.find("to") != nullptr || section.find("count") != nullptr;
  if (const Entry* at = section.find("at"); at != nullptr && is_line) {
    throw InputError(at->where, "a probe is a point or a line, not both; give 'at', or 'from', 'to' and 'count'");
  }
  const Index count = is_line ? values.count(section.get("count"), 2, limits::probes) : 1;
  if (std::ssize(problem.probes) + count > limits::probes) {
    throw InputError(section.where,
                     fmt::format("there are more than the limit of {} probes; use fewer", limits::probes));
  }
  if (!is_line) {
    problem.probes.push_back({section.name, read_point(section.get("at"), values, problem)});
    return;
  }
  const Point from = read_point(section.get("from"), values, problem);
  const Point to = read_point(section.get("to"), values, problem);
  for (Index i = 0; i < count; ++i) {
    Probe probe{fmt::format("{}[{}]", section.name, i)};
    const double fraction = static_cast<double>(i) / static_cast<double>(count - 1);
    for (int axis = 0; axis < 3; ++axis) probe.at[axis] = std::lerp(from[axis], to[axis], fraction);
    problem.probes.push_back(std::move(probe));
  }
}

}  // namespace

void read_sources_and_probes(const Settings& settings, const ValueReader& values, Problem& problem) {
  const std::vector<const Section*> sources = settings.named("source");
  if (sources.size() > limits::sources) {
    throw InputError(
        sources[limits::sources]->where,
        fmt::format("there are more than the limit of {} sources; use fewer, or a varying parameter", limits::sources));
  }
  for (const Section* section : sources) {
    const int field = read_source_field(*section, problem);
    const Point at = read_point(section->get("at"), values, problem);
    auto value = read_source_value(section->get("value"), settings, values);
    problem.sources.push_back({section->name, field, at, std::move(value), section->where});
  }
  for (const Section* section : settings.named("probe")) add_probes(*section, values, problem);
}

}  // namespace halocline
