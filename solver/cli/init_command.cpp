// `solver init`: writes a config to start from, and on request a plugin.
#include <fcntl.h>
#include <fmt/format.h>

#include <boost/program_options/value_semantic.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/exit_status.hpp"
#include "cli/sample_config.hpp"
#include "common/file.hpp"
#include "common/resources.hpp"
#include "plugin/loader.hpp"

namespace halocline {
namespace {

namespace fs = std::filesystem;
namespace po = boost::program_options;

void add_options(po::options_description_easy_init add) {
  add("plugin", po::value<std::string>()->value_name("PLUGIN"), "The plugin's name or path (default: heat)");
  add("new-plugin", "Also write a starter plugin, named after the config");
  add("dimensions", po::value<int>()->value_name("N"), "1, 2 or 3 (default: 2, if the plugin allows)");
}

void require_unused(const fs::path& path) {
  if (fs::exists(fs::symlink_status(path))) {
    throw InputError({path.string()}, "the file exists; choose another name, or remove it");
  }
}

void create(const fs::path& path, const std::string& text) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  File(path, O_WRONLY | O_CREAT | O_EXCL).write(0, std::as_bytes(std::span(text)));
  print(fmt::format("Wrote {}\n", path.string()));
}

int read_dimensions(const Arguments& arguments, const Plugin& plugin) {
  if (!arguments.has("dimensions")) return get_preferred_dimensions(plugin);
  const int dims = arguments.options["dimensions"].as<int>();
  if (plugin.dimensions.contains(dims)) return dims;
  throw InputError({"--dimensions"}, fmt::format("plugin '{}' does not run in {}D; choose from {}", plugin.name, dims,
                                                 fmt::join(plugin.dimensions, ", ")));
}

int init(const Arguments& arguments) {
  fs::path config = arguments.operands.empty() ? "problem" : arguments.operands[0];
  if (!config.has_filename()) config /= "problem";
  if (config.extension() != ".ini") config += ".ini";
  const fs::path own_plugin = fs::path(config).replace_extension(".cl");
  const bool starter = arguments.has("new-plugin");
  if (starter && arguments.has("plugin")) throw InputError({"--new-plugin"}, "--plugin is also given; choose one");
  require_unused(config);
  if (starter) require_unused(own_plugin);

  std::string named = arguments.has("plugin") ? arguments.options["plugin"].as<std::string>() : "heat";
  if (starter) named = (get_resource_directory() / "plugins/templates/starter.cl").string();
  const Plugin plugin = load_plugin(named, "", {"--plugin"});
  const int dims = read_dimensions(arguments, plugin);
  if (starter) {
    create(own_plugin, plugin.text);
    named = own_plugin.filename().string();
  } else if (named != plugin.name) {
    named = fs::proximate(fs::absolute(plugin.path), fs::absolute(config).parent_path()).string();
  }
  create(config, create_sample_config(plugin, named, dims));
  print(fmt::format("Edit it, then: solver run {}\n", config.string()));
  return exit_status::done;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .summary = "Write a commented config to start from, and on request a plugin",
          .example = "ripple --plugin wave",
          .operands = "[NAME]",
          .max_operands = 1,
          .add_options = add_options,
          .run = init};
}

}  // namespace halocline
