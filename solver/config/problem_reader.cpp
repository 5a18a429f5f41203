#include "config/problem_reader.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "config/section_readers.hpp"
#include "plugin/loader.hpp"

namespace halocline {
namespace {

std::string quote_path(const std::filesystem::path& path, const std::string& dataset = "") {
  const std::string text = std::filesystem::absolute(path).string() + (dataset.empty() ? "" : ":" + dataset);
  return fmt::format("{0}{1}{0}", text.contains('"') ? '\'' : '"', text);
}

void resolve_paths(const Settings& settings, Problem& problem) {
  const Plugin& plugin = problem.plugin;
  problem.resolved_config = settings.to_text([&](const Section& section, const Entry& entry) {
    if (section.kind.empty() && entry.key == "plugin" && entry.text != plugin.name) return quote_path(plugin.path);
    const std::optional<FileName> file = read_file_name(entry, settings.get_base_directory(entry));
    if (file) problem.input_files.push_back(file->path);
    return file ? fmt::format("file({})", quote_path(file->path, file->dataset)) : entry.text;
  });
}

}  // namespace

Problem parse_problem(std::string_view text, const std::filesystem::path& config,
                      const std::vector<Override>& overrides) {
  const Settings settings(text, config, overrides);
  Problem problem;
  problem.config_path = config;
  const Entry plugin = settings[""].get("plugin");
  problem.plugin = load_plugin(plugin.text, settings.get_base_directory(plugin), plugin.where);
  problem.precision = read_enum<Precision>(settings[""].get("precision"),
                                           {{"float", Precision::single}, {"double", Precision::double_}});

  InputArrays arrays(settings);
  ValueReader values(problem.precision);
  read_dimensions(settings, arrays, problem);
  read_parameters(settings, arrays, values, problem);
  read_grid(settings, arrays, values, problem);
  read_fields(settings, arrays, values, problem);
  check_arrays(problem);
  read_boundaries(settings, values, problem);
  read_sources_and_probes(settings, values, problem);
  read_run_settings(settings, values, problem);
  check_float_range(problem);
  resolve_paths(settings, problem);
  return problem;
}

Problem load_problem(const std::filesystem::path& config, const std::vector<Override>& overrides) {
  return parse_problem(read_text_file(config, limits::config_bytes), config, overrides);
}

}  // namespace halocline
