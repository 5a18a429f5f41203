#include "cli/sample_config.hpp"

#include <fmt/format.h>

#include <array>

namespace halocline {
namespace {

using Kind = Declaration::Kind;

struct SampleGrid {
  const char* cells;
  const char* bump;
  const char* point;
};

constexpr std::array<SampleGrid, 3> grids{{
    {"128", "exp(-(x - 64)^2 / 100)", "80"},
    {"128 128", "exp(-((x - 64)^2 + (y - 64)^2) / 100)", "80 64"},
    {"64 64 64", "exp(-((x - 32)^2 + (y - 32)^2 + (z - 32)^2) / 100)", "48 32 32"},
}};

std::string format_line(const std::string& setting, const std::string& comment) {
  return comment.empty() ? setting + "\n" : fmt::format("{:<26} # {}\n", setting, comment);
}

std::string format_time_section(const Plugin& plugin) {
  std::string text;
  if (plugin.max_dt) {
    text = format_line("dt = auto", "from the plugin's stability limit; or a number");
  } else if (plugin.rate || plugin.update->dt) {
    text = format_line("dt = 0.001", "a guess: the plugin has no max_dt to choose from");
  }
  return text + (plugin.rate ? format_line("method = ssprk3", "forward_euler, ssprk2, ssprk3 or rk4") : "");
}

std::string format_parameters_section(const Plugin& plugin, double placeholder_value) {
  std::string text;
  for (const Declaration& declared : plugin.declarations) {
    if (declared.kind != Kind::parameter && declared.kind != Kind::option && declared.kind != Kind::mask) continue;
    // A default mask is cut to the grid's axes, which a given one is not.
    text += format_line(fmt::format("{}{} = {}", declared.kind == Kind::mask ? "# " : "", declared.name,
                                    declared.default_text.value_or(fmt::to_string(placeholder_value))),
                        declared.default_text ? declared.description : "a guess. " + declared.description);
  }
  return text;
}

// The first field gets a bump, on a level that keeps it positive. So do scalars that the stability limit depends on,
// such as a pressure.
std::string format_initial_section(const Plugin& plugin, int dims) {
  std::string text;
  for (const Declaration& declared : plugin.declarations) {
    const bool is_vector = declared.kind == Kind::vector;
    if (!is_vector && declared.kind != Kind::field) continue;
    const bool limits_dt = !is_vector && plugin.max_dt && plugin.max_dt->read.contains(declared.name);
    for (int axis = 0; axis < (is_vector ? dims : 1); ++axis) {
      const bool raised = text.empty() || limits_dt;
      std::string value = declared.default_text.value_or(raised ? "0.1" : "0");
      if (raised) value += fmt::format(" + 0.5 * {}", grids[dims - 1].bump);
      const std::string component = is_vector ? fmt::format("_{}", "xyz"[axis]) : "";
      text += format_line(fmt::format("{}{} = {}", declared.name, component, value), declared.description);
    }
  }
  return text;
}

}  // namespace

int get_preferred_dimensions(const Plugin& plugin) {
  return plugin.dimensions.contains(2) ? 2 : *plugin.dimensions.begin();
}

std::string create_sample_config(const Plugin& plugin, const std::string& named, int dims, double placeholder_value) {
  const SampleGrid& grid = grids.at(dims - 1);
  const bool needs_quotes = named.find_first_of("#;'(") != std::string::npos;
  return fmt::format(
      R"(# Run this with `solver run`. Any key can be overridden there, as in --time.steps=1000.
plugin = {plugin}
precision = double         # or float

[grid]
cells = {cells:<18} # one to three counts, x first
# size = 1                 # the extent per axis, or one for all; without it, the spacing is 1

[time]
steps = 400                # or: end = TIME
{time}
[parameters]               # a number, a formula of x y z t, or file(PATH)
{parameters}
[initial]                  # a formula of x y z, or file(PATH)
{initial}
[boundary]                 # all, xmin, xmax, ymin, ...; FIELD.xmin for one field
all = {boundary:<20} # periodic, wall, dirichlet(F), neumann(F), zero_gradient, absorbing(N), ...

# [probe.sensor]           # samples the fields at a point, into probes.csv
# at = {point}

[output]
# every = 10               # simulated time between snapshots; without it, only the final state
)",
      fmt::arg("plugin", needs_quotes ? '"' + named + '"' : named), fmt::arg("cells", grid.cells),
      fmt::arg("time", format_time_section(plugin)),
      fmt::arg("parameters", format_parameters_section(plugin, placeholder_value)),
      fmt::arg("initial", format_initial_section(plugin, dims)),
      fmt::arg("boundary", plugin.boundary ? plugin.boundary->text : "wall"), fmt::arg("point", grid.point));
}

}  // namespace halocline
