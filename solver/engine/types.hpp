// The values that a Simulation exchanges with its caller.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/error.hpp"
#include "common/grid.hpp"

namespace halocline {

// Which device computes which part of the grid.
struct DecompositionInfo {
  struct Worker {
    std::string device;
    int device_index = 0;
    int rank = 0;
    Range slices;  // along the slowest axis
    std::uint64_t bytes = 0;
  };
  std::vector<Worker> workers;
  std::string sweep;  // "plain", "cpu" or "gpu"; joined with "+" where workers differ
  int fuse = 1;       // steps per pass over memory
};

// What a run will do.
struct RunEstimate {
  DecompositionInfo decomposition;
  double dt = 0;
  bool adaptive = false;           // then `dt` is the current one, and `steps` an estimate
  Index steps = 0;                 // the index of the last step
  std::vector<std::string> notes;  // messages for the user: a shortened dt, fewer workers, mixed vendors
};

struct Row {
  Index step = 0;
  double time = 0;
  std::vector<double> values;
};

// The outputs that were due during one call of Simulation::advance.
struct Progress {
  enum class TerminationReason { running, end, steady };
  std::vector<Row> probes;
  std::optional<Row> diagnostics;
  std::optional<Index> snapshot;  // its index; it holds the current state
  TerminationReason termination = TerminationReason::running;
};

// Says where the solution stopped being finite, or dt stopped being stable.
class InstabilityError : public DivergenceError {
 public:
  InstabilityError(const std::string& message, std::optional<Index> last_good_step)
      : DivergenceError(message), last_good_step_(last_good_step) {}

  // The latest step that was checked and found valid. A new simulation can reach it again, with the same bits.
  [[nodiscard]] std::optional<Index> last_good_step() const { return last_good_step_; }

 private:
  std::optional<Index> last_good_step_;
};

// Receives consecutive cells of one channel, as reals of the problem's precision: on rank 0 only, in chunks of bounded
// size that are valid during the call, in any order, and from several threads at once.
using FieldSink = std::function<void(int channel, Index first_cell, std::span<const std::byte> values)>;

}  // namespace halocline
