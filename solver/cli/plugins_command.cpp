// `solver plugins`: lists the plugins, or documents one from its own directives.
#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/exit_status.hpp"
#include "plugin/loader.hpp"

namespace halocline {
namespace {

using Kind = Declaration::Kind;

// The first sentence, on one line.
std::string get_first_sentence(std::string description) {
  description = description.substr(0, description.find("\n\n"));
  std::ranges::replace(description, '\n', ' ');
  const std::size_t stop = description.find(". ");
  return stop == std::string::npos ? description : description.substr(0, stop + 1);
}

std::string format_plugin_list() {
  Table rows;
  for (const std::filesystem::path& path : list_plugins()) {
    try {
      rows.push_back({path.stem().string(), get_first_sentence(load_plugin(path.string(), ".", {}).description)});
    } catch (const InputError& error) {
      rows.push_back({path.stem().string(), fmt::format("cannot be used: {}", error.what())});
    }
  }
  return format_table(rows) + "\n`solver plugins NAME` shows a plugin's fields and parameters.\n";
}

std::string describe_declaration(const Declaration& declaration) {
  std::vector<std::string> parts;
  if (declaration.kind == Kind::vector) parts.push_back(fmt::format("vector: {0}_x, {0}_y, {0}_z", declaration.name));
  if (declaration.kind == Kind::mask) parts.emplace_back("mask");
  if (declaration.kind == Kind::option) {
    parts.push_back(declaration.choices.empty() ? "integer"
                                                : fmt::format("one of {}", fmt::join(declaration.choices, ", ")));
  }
  if (declaration.default_text) {
    parts.push_back("default " + *declaration.default_text);
  } else if (declaration.kind == Kind::parameter || declaration.kind == Kind::option ||
             declaration.kind == Kind::mask) {
    parts.emplace_back("required");
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string format_section(const Plugin& plugin, const std::string& title, std::initializer_list<Kind> kinds) {
  Table rows;
  for (const Declaration& declaration : plugin.declarations) {
    if (!std::ranges::contains(kinds, declaration.kind)) continue;
    rows.push_back({declaration.name, describe_declaration(declaration), declaration.description});
  }
  return rows.empty() ? "" : fmt::format("\n{}:\n{}", title, format_table(rows, "  "));
}

std::string describe_scheme(const Plugin& plugin) {
  Table rows{{"dimensions", fmt::to_string(fmt::join(plugin.dimensions, ", "))},
             {"stencil", fmt::format("{} of radius {}", plugin.box ? "box" : "star", plugin.radius.text)},
             {"stepping", plugin.rate ? "a rate, integrated by time.method" : "its own update"}};
  if (plugin.stages > 1) rows.push_back({"stages", fmt::to_string(plugin.stages)});
  if (plugin.max_dt) rows.push_back({"dt", "automatic, from its stability limit"});
  if (plugin.cfl) rows.push_back({"default cfl", fmt::to_string(*plugin.cfl)});
  if (plugin.boundary) rows.push_back({"default boundary", plugin.boundary->text});
  return "\nScheme:\n" + format_table(rows, "  ");
}

std::string format_plugin_manual(const Plugin& plugin) {
  return fmt::format("{} ({})\n\n{}\n", plugin.name, plugin.path.string(), plugin.description) +
         format_section(plugin, "Fields, set in [initial]", {Kind::field, Kind::vector}) +
         format_section(plugin, "Parameters, set in [parameters]", {Kind::parameter, Kind::option, Kind::mask}) +
         format_section(plugin, "Further results", {Kind::output}) +
         format_section(plugin, "Further diagnostics", {Kind::sum, Kind::min, Kind::max}) + describe_scheme(plugin);
}

int show_plugins(const Arguments& arguments) {
  print(arguments.operands.empty() ? format_plugin_list()
                                   : format_plugin_manual(load_plugin(arguments.operands[0], "", {"solver plugins"})));
  return exit_status::done;
}

}  // namespace

Command plugins_command() {
  return {.name = "plugins",
          .summary = "List the plugins, or show one plugin's fields and parameters",
          .example = "heat",
          .operands = "[NAME]",
          .max_operands = 1,
          .run = show_plugins};
}

}  // namespace halocline
