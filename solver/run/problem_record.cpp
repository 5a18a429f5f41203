#include "run/problem_record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

#include "common/text_digest.hpp"
#include "config/ini.hpp"
#include "io/digest.hpp"
#include "run/plugin_migration.hpp"

namespace halocline {
namespace {

// Two spellings of one length, such as 0.3 and 3 * 0.1, differ by rounding.
constexpr double length_tolerance = 4 * std::numeric_limits<double>::epsilon();

std::string format_per_axis(const Grid& grid, const auto& values) {
  return fmt::to_string(fmt::join(std::span(values).first(grid.dims), " "));
}

std::string digest_input_array(const ArraySource& array, Precision precision) {
  const ImageFormat format = array.image().value_or(ImageFormat{});
  std::string text = array.is_fortran_order() ? "F" : "C";
  for (int channel = 0; channel < format.channels; ++channel) text += digest_array(array, precision, channel);
  return digest_text(text);
}

std::string digest_signal(const Signal& signal) {
  ArrayDigest digest({2, std::ssize(signal.times)}, Precision::double_);
  digest.add_chunk(0, std::as_bytes(std::span(signal.times)));
  digest.add_chunk(std::ssize(signal.times), std::as_bytes(std::span(signal.values)));
  return digest.get_digest();
}

std::string list_input_digests(const Problem& problem) {
  std::string text;
  std::map<const ArraySource*, std::string> digests;  // several keys may name one array
  const auto add_array = [&](const std::string& key, const CellValues& values) {
    const auto* array = std::get_if<std::shared_ptr<const ArraySource>>(&values.from);
    if (array == nullptr) return;
    std::string& digest = digests[array->get()];
    if (digest.empty()) digest = digest_input_array(**array, problem.precision);
    text += fmt::format("{} = {}\n", key, digest);
  };
  for (const Parameter& parameter : problem.parameters) add_array("parameters." + parameter.name, parameter.value);
  for (const Field& field : problem.fields) add_array("initial." + field.name, field.initial);
  for (const Source& source : problem.sources) {
    if (const auto* signal = std::get_if<Signal>(&source.value)) {
      text += fmt::format("source.{}.value = {}\n", source.name, digest_signal(*signal));
    }
  }
  return text;
}

bool has_same_lengths(const std::string& stored_text, std::span<const double> lengths) {
  std::istringstream stream(stored_text);
  return std::ranges::all_of(lengths, [&](double length) {
    double stored = 0;
    return stream >> stored && std::abs(stored - length) <= length_tolerance * std::abs(length);
  });
}

ConfigEntries get_physical_entries(const ProblemRecord& record, bool uses_digests) {
  ConfigEntries entries = parse_config_entries(record.at(record_key::config));
  std::erase_if(entries, [](const auto& entry) {
    constexpr std::array prefixes{"parameters.", "initial.", "boundary.", "source.", "probe.", "time.method"};
    return std::ranges::none_of(prefixes, [&](const char* prefix) { return entry.first.starts_with(prefix); });
  });
  if (!uses_digests) return entries;
  std::istringstream lines(record.at(record_key::inputs));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t separator = line.rfind(" = ");
    entries[line.substr(0, separator)] = line;
  }
  return entries;
}

}  // namespace

ProblemRecord create_problem_record(const Problem& problem) {
  const Plugin& plugin = problem.plugin;
  const int revision = get_plugin_revision(get_shipped_migrations(), plugin.name);
  return {{record_key::config, problem.resolved_config},
          {record_key::inputs, list_input_digests(problem)},
          {record_key::plugin_digest, digest_text(plugin.text)},
          {record_key::shipped_plugin, is_shipped_plugin(plugin) ? fmt::format("{} {}", plugin.name, revision) : ""},
          {record_key::precision, precision_name(problem.precision)},
          {record_key::cells, format_per_axis(problem.grid, problem.grid.cells)},
          {record_key::spacing, format_per_axis(problem.grid, problem.grid.spacing)},
          {record_key::origin, format_per_axis(problem.grid, problem.grid.origin)}};
}

ConfigEntries parse_config_entries(const std::string& config) {
  ConfigEntries entries;
  std::string prefix;
  read_ini(config, "the stored config", [&](const IniLine& line) {
    if (line.is_header) {
      prefix = fmt::format("{}.", line.name);
    } else {
      entries[prefix + std::string(line.name)] = line.value;
    }
  });
  return entries;
}

std::optional<int> find_outdated_revision(const ProblemRecord& stored, const Plugin& plugin) {
  const auto digest = stored.find(record_key::plugin_digest);
  if (digest == stored.end() || digest->second == digest_text(plugin.text) || !is_shipped_plugin(plugin)) {
    return std::nullopt;
  }
  if (is_initial_release_plugin(plugin.name, digest->second)) return 0;
  if (!stored.contains(record_key::shipped_plugin)) return std::nullopt;
  std::string name;
  int revision = 0;
  std::istringstream(stored.at(record_key::shipped_plugin)) >> name >> revision;
  if (name != plugin.name || revision > get_plugin_revision(get_shipped_migrations(), name)) return std::nullopt;
  return revision;
}

void require_same_problem(const ProblemRecord& stored, const std::filesystem::path& stored_path,
                          const Problem& problem) {
  const auto reject = [&](const std::string& change) {
    throw InputError({stored_path.string()},
                     fmt::format("cannot resume: {}; change it back, or start again with --overwrite", change));
  };
  const bool is_checkpoint = stored_path.extension() == ".h5";
  const char* const origin = is_checkpoint ? "the checkpoint" : "the finished run";
  const auto digest = stored.find(record_key::plugin_digest);
  if (digest != stored.end() && digest->second != digest_text(problem.plugin.text) &&
      !find_outdated_revision(stored, problem.plugin)) {
    reject(fmt::format("plugin '{}' differs from {}'s{}", problem.plugin.name, origin,
                       is_checkpoint ? ", which is its dataset /state/run.plugin" : ""));
  }
  const auto require_text = [&](const char* key, const char* label, const std::string& value) {
    if (stored.contains(key) && stored.at(key) != value) {
      reject(fmt::format("{} is {}, but {} has {}", label, value, origin, stored.at(key)));
    }
  };
  const Grid& grid = problem.grid;
  const auto require_lengths = [&](const char* key, const char* label, const Point& lengths) {
    if (stored.contains(key) && !has_same_lengths(stored.at(key), std::span(lengths).first(grid.dims))) {
      require_text(key, label, format_per_axis(grid, lengths));
    }
  };
  require_text(record_key::precision, "precision", precision_name(problem.precision));
  require_text(record_key::cells, "grid.cells", format_per_axis(grid, grid.cells));
  require_lengths(record_key::spacing, "spacing (from grid.size)", grid.spacing);
  require_lengths(record_key::origin, "grid.origin", grid.origin);
}

std::vector<std::string> find_changed_keys(const ProblemRecord& stored, const ProblemRecord& present) {
  if (!stored.contains(record_key::config)) return {};
  const bool uses_digests = stored.contains(record_key::inputs);
  std::vector<std::pair<std::string, std::string>> entries;
  std::ranges::set_symmetric_difference(get_physical_entries(stored, uses_digests),
                                        get_physical_entries(present, uses_digests), std::back_inserter(entries));
  std::vector<std::string> keys;
  for (const auto& [key, value] : entries) {
    if (keys.empty() || keys.back() != key) keys.push_back(key);
  }
  return keys;
}

}  // namespace halocline
