// The output directory of a run, locked against other runs for the lifetime of the object.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/directory_lock.hpp"

namespace halocline {

// With the snapshots, these are the only files that a run writes or removes.
namespace result_name {
constexpr std::string_view summary = "summary.json";
constexpr std::string_view diagnostics = "diagnostics.csv";
constexpr std::string_view probes = "probes.csv";
constexpr std::string_view final_fields = "final.h5";
constexpr std::string_view final_table = "final.csv";
constexpr std::string_view final_image = "final.png";
constexpr std::string_view series = "fields.xdmf";
constexpr std::string_view report = "report.html";
constexpr std::string_view checkpoint = "checkpoint.h5";
constexpr std::string_view last_good = "last-good.h5";
}  // namespace result_name

// snapshot-000042.h5
std::string format_snapshot_name(Index number);
std::optional<Index> parse_snapshot_index(std::string_view name);

// Creates and returns the directory `base_path` or, if that exists, the first free one of BASE_PATH-2, BASE_PATH-3, ...
std::filesystem::path create_unique_directory(const std::filesystem::path& base_path);

// The names of the result files in `directory`, with snapshots in their order. None if it is not a directory.
std::vector<std::string> list_results(const std::filesystem::path& directory);

enum class ExistingOutputPolicy { reject, overwrite, resume };

class OutputDirectory {
 public:
  // Creates `path` if necessary, without modifying existing files. Throws InputError if `policy` rejects existing
  // results, or if a result would replace one of `inputs`, the files that the run reads.
  OutputDirectory(const std::filesystem::path& path, ExistingOutputPolicy policy,
                  const std::vector<std::filesystem::path>& inputs);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(std::string_view name) const { return path() / name; }

  // The names of the result files now in the directory, with snapshots in their order.
  [[nodiscard]] std::vector<std::string> results() const;
  void remove(std::string_view name) const;
  void remove_temporaries() const;  // those of a killed run; the destructor removes its lock file

  // NAME.rejected, or NAME.rejected-2 and so on if that exists. No run reads or removes such a file.
  [[nodiscard]] std::string find_rejected_name(std::string_view name) const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<DirectoryLock> lock_;
};

}  // namespace halocline
