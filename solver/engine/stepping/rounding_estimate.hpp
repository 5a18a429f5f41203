// Estimates the systematic error that float rounding has added to one field, from steps that were repeated in double.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "common/grid.hpp"

namespace halocline {

// One cell's value, and its increment in one step from the same float state.
struct RoundingSample {
  double value = 0;
  double float_increment = 0;
  double double_increment = 0;
  double perturbed_increment = 0;  // in double, after all fields were scaled by a few float ulps
  bool has_source = false;
  double previous_increment = 0;  // `double_increment` at the check before; set by `add_samples`
};

class RoundingEstimate {
 public:
  // `samples` are of the same cells in every call. Their errors at `step` are taken to have held for the last
  // `step_count` steps. With `may_underflow`, any difference between the precisions counts. Otherwise a difference
  // beyond a few ulps of the value is cancellation noise, or a branch that the two precisions take differently, and is
  // clipped.
  void add_samples(std::vector<RoundingSample> samples, Index step, double step_count, bool may_underflow);

  [[nodiscard]] double get_error() const;
  [[nodiscard]] double get_range() const { return highest_ - lowest_; }
  // Whether the error is above `tolerance` times the range of the field's values, and above ordinary rounding.
  [[nodiscard]] bool exceeds(double tolerance) const;

  // Calls `visit` with the name of each number that a checkpoint must keep, and a reference to it.
  void visit_state(const std::function<void(const std::string& name, double& value)>& visit);

 private:
  // What holds for all samples of one call of `add_samples`.
  struct Check {
    Index step;
    double step_count;
    bool may_underflow;
    bool is_frozen;  // no float increment differs from 0
    double magnitude;
  };

  // The means over a group of samples. Random rounding errors cancel in them.
  struct Group {
    double error = 0;  // accumulated while the increments were persistent
    double drift = 0;  // accumulated while they fluctuated
    double previous_bias = 0;
    double peak_increment = 0;
    double settled_increment = 0;  // the latest increment that was under half the one recorded before
    double settled_step = 0;

    // `counts_only_stalls` is for a group that is too small to tell a bias from noise.
    void add_samples(std::span<const RoundingSample> samples, const Check& check, bool counts_only_stalls);
    [[nodiscard]] double get_relaxation_steps() const;
  };

  [[nodiscard]] double get_magnitude() const { return std::max(std::abs(lowest_), std::abs(highest_)); }
  [[nodiscard]] double get_persistent_error() const;
  [[nodiscard]] double get_drift() const { return std::abs(groups_[part_count].drift); }

  // Consecutive parts of the grid, then the whole grid, then the cells with sources.
  static constexpr std::size_t part_count = 8;
  std::array<Group, part_count + 2> groups_;
  std::vector<RoundingSample> previous_samples_;
  double lowest_ = INFINITY;
  double highest_ = -INFINITY;
};

}  // namespace halocline
