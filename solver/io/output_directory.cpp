#include "io/output_directory.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>

#include "common/atomic_file.hpp"
#include "common/error.hpp"

namespace halocline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view snapshot_prefix = "snapshot-";

bool is_result(std::string_view name) {
  using namespace result_name;
  constexpr std::array fixed{summary,     diagnostics, probes, final_fields, final_table,
                             final_image, series,      report, checkpoint,   last_good};
  return std::ranges::contains(fixed, name) || parse_snapshot_index(name);
}

bool is_temporary(std::string_view name) {
  return name.ends_with(temporary_suffix) && is_result(name.substr(0, name.size() - temporary_suffix.size()));
}

std::vector<std::string> list_matching_names(const fs::path& directory, bool (*matches)(std::string_view)) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; !error && entry != end; entry.increment(error)) {
    if (std::string name = entry->path().filename(); matches(name)) names.push_back(std::move(name));
  }
  if (error) throw file_error(directory, "list it", error.value());
  std::ranges::sort(names, {}, [](std::string_view name) { return std::pair(name.size(), name); });
  return names;
}

const fs::path& make_directory(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw file_error(path, "create this directory", error.value());
  return path;
}

void reject_replacing(const fs::path& result, const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    std::error_code missing;
    if (!fs::equivalent(input, result, missing)) continue;
    throw InputError({input.string()},
                     "this run reads the file and would also replace it; choose another --out, or read a copy");
  }
}

}  // namespace

std::string format_snapshot_name(Index number) { return fmt::format("{}{:06}.h5", snapshot_prefix, number); }

std::optional<Index> parse_snapshot_index(std::string_view name) {
  if (!name.starts_with(snapshot_prefix)) return std::nullopt;
  Index number = 0;
  std::from_chars(name.data() + snapshot_prefix.size(), name.data() + name.size(), number);
  return number >= 0 && name == format_snapshot_name(number) ? std::optional(number) : std::nullopt;
}

fs::path create_unique_directory(const fs::path& base_path) {
  make_directory(base_path.parent_path());
  for (int number = 1;; ++number) {
    fs::path path = number == 1 ? base_path.string() : fmt::format("{}-{}", base_path.string(), number);
    if (mkdir(path.c_str(), ACCESSPERMS) == 0) return path;
    if (errno != EEXIST) throw file_error(path, "create this directory", errno);
  }
}

std::vector<std::string> list_results(const fs::path& directory) {
  return fs::is_directory(directory) ? list_matching_names(directory, is_result) : std::vector<std::string>{};
}

OutputDirectory::OutputDirectory(const fs::path& path, ExistingOutputPolicy policy, const std::vector<fs::path>& inputs)
    : path_(make_directory(path)) {
  const int access_error = access(path.c_str(), W_OK) == 0 ? 0 : errno;
  if (access_error == 0) lock_ = std::make_unique<DirectoryLock>(path);
  const std::vector<std::string> found = results();
  if (policy == ExistingOutputPolicy::reject && !found.empty()) {
    throw InputError({path.string()},
                     fmt::format("this directory already holds a run ({}); add --resume or --overwrite, or choose "
                                 "another --out",
                                 found.front()));
  }
  for (const std::string& name : found) reject_replacing(path / name, inputs);
  if (access_error != 0) throw file_error(path, "write to this directory", access_error);
}

std::vector<std::string> OutputDirectory::results() const { return list_matching_names(path(), is_result); }

void OutputDirectory::remove(std::string_view name) const {
  const fs::path file = path() / name;
  if (unlink(file.c_str()) != 0 && errno != ENOENT) throw file_error(file, "remove it", errno);
}

void OutputDirectory::remove_temporaries() const {
  for (const std::string& name : list_matching_names(path(), is_temporary)) remove(name);
  lock_->adopt_lock_file();
}

std::string OutputDirectory::find_rejected_name(std::string_view name) const {
  std::string rejected_name = fmt::format("{}.rejected", name);
  for (int number = 2; fs::exists(path_ / rejected_name); ++number) {
    rejected_name = fmt::format("{}.rejected-{}", name, number);
  }
  return rejected_name;
}

}  // namespace halocline
