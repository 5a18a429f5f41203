// Solves a problem and writes its results to an output directory. It prints nothing; a RunObserver receives the
// progress.
#pragma once

#include "engine/simulation.hpp"
#include "io/output_directory.hpp"
#include "io/summary.hpp"

namespace halocline {

struct OutputOptions {
  std::filesystem::path directory;  // empty for a new one under out/, named after the config
  ExistingOutputPolicy policy = ExistingOutputPolicy::reject;
};

struct RunStatus {
  std::filesystem::path directory;        // known on rank 0
  std::string resumed_from;               // the checkpoint's file name, or empty
  RunEstimate estimate;                   // its notes include those on the devices and on a resume
  std::vector<std::string> resume_notes;  // known on rank 0
  Index first_step = 0;
  Index step = 0;
  double time = 0;
  double energy = 0;
  double wall_seconds = 0;
  double cell_updates_per_second = 0;
  RunOutcome outcome = RunOutcome::running;
  int signal = 0;
};

class RunObserver {
 public:
  virtual ~RunObserver() = default;

  // Called on rank 0 only: once after the input is validated, and then several times per second.
  virtual void started(const RunStatus& /*status*/) {}
  virtual void progressed(const RunStatus& /*status*/) {}

  // Polled on every rank between steps. A nonzero signal number makes all ranks write a checkpoint and stop.
  virtual int stop_signal() { return 0; }
};

// Appends to `estimate.notes` each of `notes` that it does not contain yet.
void add_notes(RunEstimate& estimate, const std::vector<std::string>& notes);

// Collective over all ranks. Several threads may each run a different problem. After a DivergenceError, the output
// directory holds the last valid state.
RunStatus run_problem(const Problem& problem, const Selection& selection, Communicator& communicator,
                      const OutputOptions& output_options, RunObserver& observer);

}  // namespace halocline
