// summary.json, the machine-readable summary of a run.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/grid.hpp"

namespace halocline {

enum class RunOutcome {
  running,
  reached_end,  // time.end or time.steps
  steady,       // time.steady_tolerance
  signal,
  wall_limit,
  diverged,
};

// Whether the run has its final state, so that there is nothing left to resume.
constexpr bool is_complete(RunOutcome outcome) {
  return outcome == RunOutcome::reached_end || outcome == RunOutcome::steady;
}

struct Summary {
  struct Worker {
    std::string name;
    Index cells = 0;
  };

  RunOutcome outcome = RunOutcome::reached_end;
  std::string plugin;
  Precision precision = Precision::double_;
  Index steps = 0;
  Index first_step = 0;  // where this run was resumed; the timings cover the steps from there
  double time = 0;
  double dt = 0;
  Grid grid;
  double energy = 0;
  int fuse = 1;
  std::string sweep;
  double wall_seconds = 0;
  double stepping_seconds = 0;
  double cell_updates_per_second = 0;
  std::vector<Worker> devices;
  std::map<std::string, std::string> problem_record{};  // only for a finished run that keeps no checkpoint
};

void write_summary(const std::filesystem::path& path, const Summary& summary);

// What a resume needs: the plugin, precision, cell counts, last step and problem record. Empty unless the file is
// readable and has the status `done`.
std::optional<Summary> read_finished_summary(const std::filesystem::path& path);

}  // namespace halocline
