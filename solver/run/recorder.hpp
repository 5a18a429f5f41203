// Writes a simulation's rows and fields to the output directory. It exists on rank 0 only.
#pragma once

#include <atomic>

#include "common/stopwatch.hpp"
#include "io/step_table.hpp"
#include "io/summary.hpp"
#include "io/xdmf_index.hpp"
#include "run/field_output.hpp"
#include "run/restart_state.hpp"

namespace halocline {

// A field file that is due now. All ranks agree on whether there is one, and on its content.
struct FieldFile {
  std::string name;
  FieldFileContent content;
  bool run_continues = true;
};

class Recorder {
 public:
  // Throws InputError if the results cannot be recorded. Otherwise renames the rejected checkpoints and removes the
  // superseded files.
  Recorder(const OutputDirectory& directory, const RestartState& restart_state, const Problem& problem,
           const ProblemRecord& record, const Simulation& simulation, const Communicator& communicator);

  // Also rethrows the exception of a failed background task.
  void add_rows(const Progress& progress);
  // Writes asynchronously. The file is committed only after the table rows so far are synced to disk.
  void write(Simulation& simulation, const FieldFile& file);
  [[nodiscard]] bool is_checkpoint_due() const;
  void wait();

  // For a run that has reached its end, with `source` a file of that step: final.h5 and what is derived from it.
  void write_final_files(const StoredFields& source);
  void finish(const Summary& summary);

 private:
  void flush_tables();

  const OutputDirectory& directory_;
  const Problem& problem_;
  const ProblemRecord& record_;
  std::size_t budget_;
  std::optional<StepTable> diagnostics_;
  std::optional<StepTable> probes_;
  Stopwatch since_flush_;
  XdmfIndex index_;
  Stopwatch since_checkpoint_;
  std::atomic<double> checkpoint_cost_;  // in seconds
  TaskQueue queue_;                      // last, since its tasks use the members above
};

}  // namespace halocline
