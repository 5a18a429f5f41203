// The steps of a run: their length, their times, and the outputs that are due at each. It depends on the problem and on
// the stability limits alone, never on the devices.
#pragma once

#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/checkpoint.hpp"
#include "engine/model/model.hpp"

namespace halocline {

class ForcingSet;

// Ends a message about a failure that a float's range may have caused.
constexpr const char* float_range_advice = "; if float rounding or overflow is the cause, use precision = double";

class Schedule {
 public:
  // `limit` is the smallest max_dt at the start. Throws InputError if it allows no dt, or not the given one.
  Schedule(const Model& model, double limit);
  // Has the stored steps until `apply_settings` is called.
  Schedule(const Model& model, const Checkpoint& saved);
  // Plans anew from the present step, if the stored steps no longer suit the settings, the forcing or `limit`.
  void apply_settings(double limit);
  [[nodiscard]] std::map<std::string, double> save() const;

  [[nodiscard]] Index step() const { return step_; }
  [[nodiscard]] double dt() const { return dt_; }
  [[nodiscard]] double first_dt() const { return first_dt_; }
  // Whether dt changes during the run, to follow the stability limit or to resolve the forcing.
  [[nodiscard]] bool is_variable() const { return is_variable_; }
  // The automatic dt before the forcing and the output times shorten it.
  [[nodiscard]] double get_stable_dt() const;
  // The time that kernels see at a step before the next adaptation.
  [[nodiscard]] double get_time(Index step) const;
  // The same, but exactly an output time where rounding alone keeps it from that.
  [[nodiscard]] double get_output_time(Index step) const;
  [[nodiscard]] double get_limit_fraction() const;
  [[nodiscard]] Index last_step() const;  // an estimate if dt adapts
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  [[nodiscard]] bool is_at_end() const;
  [[nodiscard]] std::optional<Index> snapshot() const;
  [[nodiscard]] bool is_diagnostics_due() const { return step_ % diagnostics_steps_ == 0; }
  [[nodiscard]] bool is_steady_test_due(Index step) const;
  [[nodiscard]] bool is_adaptation_due() const;

  // The next step at which anything is due.
  [[nodiscard]] Index get_next_event_step() const;
  void move_to(Index step);

  // Why stepping cannot go on with this limit, or nothing.
  [[nodiscard]] std::optional<std::string> check_time_step(double limit) const;
  // Chooses the next steps, none longer than `max_dt`.
  void adapt(double limit, double max_dt = INFINITY);
  // For steps from the present one on that ended with `final_limit`: the dt to repeat them with, if they were too long.
  // `final_limit` is NaN if they did not end in a finite state.
  [[nodiscard]] std::optional<double> get_retry_dt(double final_limit) const;

  [[nodiscard]] double get_remaining_time() const;  // an estimate for a count of variable steps
  [[nodiscard]] bool has_future_forcing() const;

 private:
  void plan_steps();
  void choose_fixed_dt();
  bool refine_fixed_dt();
  [[nodiscard]] double get_horizon() const;
  [[nodiscard]] bool is_forcing_resolved() const;
  void set_final_target();
  [[nodiscard]] double get_next_output_time() const;
  [[nodiscard]] Index get_next_snapshot_step(Index after) const;
  [[nodiscard]] Index choose_diagnostics_steps() const;

  const Model* model_;
  const TimeSettings* settings_;
  std::optional<double> snapshot_interval_;
  std::vector<std::string> notes_;
  std::shared_ptr<ForcingSet> forcings_;

  bool is_variable_ = false;
  bool is_given_dt_changed_ = false;  // since the checkpoint
  Index step_ = 0;
  double dt_ = 0;
  double first_dt_ = 0;
  double limit_ = 0;  // when dt was chosen
  Index diagnostics_steps_ = 1;
  Index snapshot_count_ = 0;
  // Steps are equal from the base on, and the target step ends exactly at an output time, or where the forcing
  // needs another dt.
  Index base_step_ = 0;
  double base_time_ = 0;
  Index target_step_ = 0;
  double target_time_ = 0;
};

}  // namespace halocline
