// Which job each subdirectory of a batch belongs to. A directory's name does not identify its job: different values
// can give one name, and the suffix ~N depends on the order of the jobs.
#pragma once

#include <functional>
#include <map>

#include "run/batch_jobs.hpp"

namespace halocline {

// The column of batch.csv with the config's path relative to the batch's directory.
constexpr std::string_view config_path_column = "config_path";

class BatchHistory {
 public:
  // Reads batch.csv and earlier-jobs.csv in `directory`, where they exist.
  explicit BatchHistory(std::filesystem::path directory);

  // Renames each job to its recorded directory. Any other job gets a name that is not recorded, and that has no results
  // unless `has_own_results` accepts them.
  void assign_directories(std::vector<Job>& jobs, const std::function<bool(const Job&)>& has_own_results) const;

  [[nodiscard]] bool is_recorded(const Job& job) const;  // under its present name

  // Writes earlier-jobs.csv with the recorded jobs whose results `jobs` do not take over, or removes it if there are
  // none. Call it before batch.csv is rewritten.
  void save_other_jobs(const std::vector<Job>& jobs) const;

  [[nodiscard]] std::string get_relative_config_path(const Job& job) const;

 private:
  using VariedValues = std::map<std::string, std::string>;

  struct Record {
    std::string config;       // as typed
    std::string config_path;  // relative to the directory; empty in the tables of earlier versions
    VariedValues varied;
  };

  void read_table(std::string_view name);
  [[nodiscard]] bool has_same_config(const Record& record, const Job& job) const;
  static VariedValues get_varied_values(const Job& job);

  std::filesystem::path directory_;
  std::map<std::string, Record> records_;  // by directory name
};

}  // namespace halocline
