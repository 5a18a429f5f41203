// Solves a problem on a set of devices. It prints nothing and opens no result file: its caller asks it to advance,
// and records what comes back. With several ranks, all make the same calls in the same order and get the same answers.
#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "devices/selection.hpp"
#include "engine/checkpoint.hpp"
#include "engine/comm/communicator.hpp"
#include "engine/types.hpp"
#include "problem/problem.hpp"

namespace halocline {

// Checks a problem and finds its dt with a small, fixed amount of memory.
RunEstimate estimate_run(const Problem& problem, const Selection& selection, Communicator& communicator);

class Simulation {
 public:
  // Builds the kernels, allocates the grid and loads the initial state, or `resumed`. `problem` must outlive this.
  // The autotuner runs only if `tuning_directory`, where it keeps its records, is not empty.
  Simulation(const Problem& problem, const Selection& selection, Communicator& communicator,
             const Checkpoint* resumed = nullptr, const std::filesystem::path& tuning_directory = {});
  ~Simulation();

  // Takes steps until an output is due, step `last_step` is reached, or a fraction of a second has passed.
  // The first call takes no step and reports what is due at the present one, also after a resume.
  Progress advance(Index last_step = std::numeric_limits<Index>::max());

  // The diagnostics now. Like any check, it throws Instability if the state is not finite; `advance` checks before
  // it reports a snapshot or the end, and this is the check for a checkpoint at another step.
  Row compute_diagnostics();

  [[nodiscard]] Index step() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] RunEstimate get_estimate() const;  // the slices, dt and fusion may change during the run
  [[nodiscard]] double stepping_seconds() const;   // spent in `advance`

  // Moves the subdomain boundaries towards `shares`, one weight per worker, as the engine does by itself when speeds
  // drift.
  void repartition(const std::vector<double>& shares);

  [[nodiscard]] int channels() const;  // of a colour image, or 1
  // The names of a Row's values. Diagnostics start with "energy", which is 0 for a plugin without one.
  [[nodiscard]] std::vector<std::string> get_diagnostic_columns() const;
  [[nodiscard]] std::vector<std::string> get_probe_columns() const;

  // One of Problem::get_output_names().
  void read(const std::string& name, const FieldSink& sink);

  struct StateArray {
    std::string name;
    bool equals_output = false;  // `read(name)` gives the same bits, so one copy can serve for both
  };
  [[nodiscard]] std::vector<StateArray> list_state_arrays() const;
  [[nodiscard]] std::map<std::string, double> get_state_numbers() const;
  void read_state(const std::string& name, const FieldSink& sink);

 private:
  class Driver;
  std::unique_ptr<Driver> driver_;
};

}  // namespace halocline
