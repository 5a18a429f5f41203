#include "run/batch_history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "common/atomic_file.hpp"
#include "common/characters.hpp"
#include "io/output_directory.hpp"
#include "io/step_table.hpp"

namespace halocline {
namespace {

namespace fs = std::filesystem;

// Every other column is a varied key.
bool is_fixed_column(std::string_view name) {
  constexpr auto fixed_columns =
      std::to_array<std::string_view>({"job", "config", "worker", "device", "seconds", "status", "exit_status",
                                       "message", "notes", config_path_column});
  return std::ranges::contains(fixed_columns, name);
}

bool is_directory_name(const std::string& name) {
  return !name.empty() && !name.starts_with('.') && !name.contains('/');
}

}  // namespace

BatchHistory::BatchHistory(fs::path directory) : directory_(std::move(directory)) {
  read_table(earlier_jobs_table_name);
  read_table(batch_table_name);
}

void BatchHistory::read_table(std::string_view name) {
  if (!fs::exists(directory_ / name)) return;
  std::ifstream stream(directory_ / name, std::ios::binary);
  if (!stream) throw file_error(directory_ / name, "read it", errno);
  const auto header = read_csv_line(stream);
  while (const auto row = read_csv_line(stream)) {
    VariedValues cells;
    for (std::size_t column = 0; column < std::min(header->size(), row->size()); ++column) {
      cells[(*header)[column]] = (*row)[column];
    }
    if (!is_directory_name(cells["job"])) continue;
    Record& record = records_[cells["job"]] = {cells["config"], cells[std::string(config_path_column)], {}};
    std::erase_if(cells, [](const auto& cell) { return is_fixed_column(cell.first) || cell.second.empty(); });
    record.varied = std::move(cells);
  }
}

BatchHistory::VariedValues BatchHistory::get_varied_values(const Job& job) {
  VariedValues values;
  for (const auto& [key, value] : job.varied) values[key] = value;
  return values;
}

// The relative path survives another working directory and a move of the whole project. The typed path serves where
// only the batch's directory has moved.
bool BatchHistory::has_same_config(const Record& record, const Job& job) const {
  std::error_code ignored;
  if (!record.config_path.empty() && fs::exists(directory_ / record.config_path, ignored)) {
    return fs::equivalent(directory_ / record.config_path, job.config, ignored);
  }
  if (fs::exists(record.config, ignored)) return fs::equivalent(record.config, job.config, ignored);
  const std::string typed_path = fs::path(record.config).lexically_normal();
  const std::string absolute_path = fs::absolute(job.config, ignored).lexically_normal();
  return absolute_path == typed_path || absolute_path.ends_with('/' + typed_path);
}

bool BatchHistory::is_recorded(const Job& job) const {
  const auto record = records_.find(job.name);
  return record != records_.end() && record->second.varied == get_varied_values(job) &&
         has_same_config(record->second, job);
}

void BatchHistory::assign_directories(std::vector<Job>& jobs,
                                      const std::function<bool(const Job&)>& has_own_results) const {
  std::multimap<VariedValues, std::string> unassigned_names;
  std::set<std::string> used_names{std::string(batch_table_name), std::string(earlier_jobs_table_name)};
  for (const auto& [name, record] : records_) {
    unassigned_names.emplace(record.varied, name);
    used_names.insert(lower_case(name));
  }
  for (Job& job : jobs) {
    const auto [first, last] = unassigned_names.equal_range(get_varied_values(job));
    const auto match =
        std::find_if(first, last, [&](const auto& entry) { return has_same_config(records_.at(entry.second), job); });
    if (match != last) {
      job.name = match->second;
      unassigned_names.erase(match);
      continue;
    }
    const std::string base_name = job.name.substr(0, job.name.find('~'));
    const auto is_available = [&] {
      return !used_names.contains(lower_case(job.name)) &&
             (list_results(directory_ / job.name).empty() || has_own_results(job));
    };
    for (int number = 1; !is_available(); ++number) {
      job.name = number == 1 ? base_name : fmt::format("{}~{}", base_name, number);
    }
    used_names.insert(lower_case(job.name));
  }
}

void BatchHistory::save_other_jobs(const std::vector<Job>& jobs) const {
  std::map<std::string, Record> others = records_;
  for (const Job& job : jobs) others.erase(job.name);
  std::erase_if(others, [&](const auto& entry) { return list_results(directory_ / entry.first).empty(); });
  if (others.empty()) {
    fs::remove(directory_ / earlier_jobs_table_name);
    return;
  }
  std::set<std::string> keys;
  for (const auto& [name, record] : others) {
    for (const auto& [key, value] : record.varied) keys.insert(key);
  }
  std::vector<std::string> header{"job", "config", std::string(config_path_column)};
  header.insert(header.end(), keys.begin(), keys.end());
  AtomicFile file(directory_ / earlier_jobs_table_name);
  file.append(format_csv_line(header));
  for (auto& [name, record] : others) {
    std::vector<std::string> row{name, record.config, record.config_path};
    for (const std::string& key : keys) row.push_back(record.varied[key]);
    file.append(format_csv_line(row));
  }
  file.commit();
}

std::string BatchHistory::get_relative_config_path(const Job& job) const {
  std::error_code ignored;  // a job whose config cannot be read reports that itself
  return fs::relative(fs::absolute(job.config, ignored), directory_, ignored);
}

}  // namespace halocline
