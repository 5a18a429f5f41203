// The field files that an output directory holds, and the checkpoint among them that a run continues from.
#pragma once

#include "io/output_directory.hpp"
#include "io/summary.hpp"
#include "problem/problem.hpp"
#include "run/problem_record.hpp"

namespace halocline {

struct StoredFields {
  std::string name;
  Index step = 0;
  double time = 0;
  bool has_output_fields = true;  // false if a resume changed output.fields
};

struct RestartState {
  std::optional<StoredFields> checkpoint{};             // the newest intact one; if empty, the run starts at step 0
  std::vector<StoredFields> snapshots{};                // up to its step, in order
  std::vector<std::string> superseded{};                // files that the run will write again
  std::map<std::string, std::string> rejected_names{};  // edited or corrupt checkpoints, each with its new name
  std::vector<std::string> notes{};
  std::vector<std::string> changed_keys{};
  bool finished = false;  // the checkpoint is the final state of a run that wrote all its results
  bool is_plugin_updated = false;
  std::optional<Summary> finished_summary{};  // of a run without field files that has reached the problem's end
};

// Throws InputError if `problem` cannot continue what is there. `record` is that of `problem`.
RestartState find_restart_state(const OutputDirectory& directory, const Problem& problem, const ProblemRecord& record);

// Whether the results in `directory` store the same config as `problem`, apart from the devices.
bool has_results_of(const std::filesystem::path& directory, const Problem& problem);

}  // namespace halocline
