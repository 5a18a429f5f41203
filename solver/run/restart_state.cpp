#include "run/restart_state.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "run/checkpoint.hpp"

namespace halocline {
namespace {

constexpr double end_time_tolerance = 1e-12;  // relative

class ResultScan {
 public:
  ResultScan(const OutputDirectory& directory, const Problem& problem, const ProblemRecord& record)
      : directory_(directory), problem_(problem), record_(record) {}

  RestartState find_results() {
    list_field_files();
    if (adopt_finished_summary()) return restart_state_;
    const std::optional<ProblemRecord> stored = select_checkpoint();
    const bool has_ended = std::filesystem::exists(directory_ / result_name::summary);
    if (!stored) {
      if (error_) std::rethrow_exception(error_);
      if (has_ended) {
        throw InputError({directory_.path().string()},
                         "cannot resume: the run in this directory has ended and kept no checkpoint; start again with "
                         "--overwrite, or choose another --out");
      }
      return {.superseded = directory_.results(),
              .notes = {"there is no checkpoint to resume from, so the run starts at step 0"}};
    }

    compare_with(*stored, restart_state_.checkpoint->name);
    if (final_state_ && problem_.output.fields.empty()) {
      throw InputError({(directory_ / result_name::final_fields).string()},
                       "cannot resume: output.fields = none would leave this file out of date; name some fields");
    }
    const Index step = restart_state_.checkpoint->step;
    restart_state_.finished =
        has_ended && !error_ && final_state_ && final_state_->has_output_fields && final_state_->step == step;
    restart_state_.superseded.emplace_back(result_name::summary);
    while (!restart_state_.snapshots.empty() && restart_state_.snapshots.back().step > step) {
      restart_state_.superseded.push_back(restart_state_.snapshots.back().name);
      restart_state_.snapshots.pop_back();
    }
    return restart_state_;
  }

 private:
  void list_field_files() {
    for (const std::string& name : directory_.results()) {
      if (!name.ends_with(".h5")) continue;
      try {
        const FieldFileReader file(directory_ / name);
        const auto has = [&](const std::string& field) { return file.has(field); };
        const StoredFields stored{name, file.step(), file.time(), std::ranges::all_of(problem_.output.fields, has)};
        if (name == result_name::final_fields) final_state_ = stored;
        if (parse_snapshot_index(name)) restart_state_.snapshots.push_back(stored);
        if (!parse_snapshot_index(name) || file.has_state()) candidates_.push_back(stored);
      } catch (const InputError&) {
        error_ = std::current_exception();
        restart_state_.notes.push_back(
            fmt::format("{} cannot be read and is passed over; the run may replace it", name));
      }
    }
  }

  // Verifies the candidates from the newest on, up to the first that is intact, and returns its record.
  std::optional<ProblemRecord> select_checkpoint() {
    std::ranges::stable_sort(candidates_, std::greater{}, [](const StoredFields& candidate) {
      return std::pair(candidate.step, candidate.name == result_name::final_fields);
    });
    for (const StoredFields& candidate : candidates_) {
      const FieldFileReader file(directory_ / candidate.name);
      if (const auto object = file.find_altered_object()) {
        reject_checkpoint(candidate.name, fmt::format("'{}' does not match its digest", *object));
        continue;
      }
      try {
        ProblemRecord stored = read_problem_record(file);
        restart_state_.checkpoint = candidate;
        return stored;
      } catch (const InputError&) {
        reject_checkpoint(candidate.name, "its /state is incomplete");
      }
    }
    return std::nullopt;
  }

  void reject_checkpoint(const std::string& name, const std::string& reason) {
    constexpr std::string_view advice =
        "to start from edited fields, name them in [initial], as in u = file(PATH:u), and choose another --out";
    if (restart_state_.rejected_names.empty()) {
      error_ = std::make_exception_ptr(InputError(
          {(directory_ / name).string()},
          fmt::format("cannot resume: the file was edited or is corrupt ({}), and no earlier checkpoint is intact; "
                      "use --overwrite to start again; {}",
                      reason, advice)));
    }
    const std::string new_name = restart_state_.rejected_names[name] = directory_.find_rejected_name(name);
    restart_state_.notes.push_back(fmt::format(
        "{} was edited or is corrupt ({}), so it is passed over and kept as {}; {}", name, reason, new_name, advice));
    std::erase_if(restart_state_.snapshots, [&](const StoredFields& snapshot) { return snapshot.name == name; });
    if (name == result_name::final_fields) final_state_.reset();
  }

  void compare_with(const ProblemRecord& stored, std::string_view stored_name) {
    require_same_problem(stored, directory_ / stored_name, problem_);
    restart_state_.is_plugin_updated = find_outdated_revision(stored, problem_.plugin).has_value();
    if (restart_state_.is_plugin_updated) {
      restart_state_.notes.push_back(
          fmt::format("the shipped plugin '{}' was updated since the checkpoint; further steps use the new version",
                      problem_.plugin.name));
    }
    restart_state_.changed_keys = find_changed_keys(stored, record_);
    if (!restart_state_.changed_keys.empty()) {
      restart_state_.notes.push_back(
          fmt::format("changed since the checkpoint: {}", fmt::join(restart_state_.changed_keys, ", ")));
    }
  }

  [[nodiscard]] bool has_reached_end(const Summary& summary) const {
    const TimeSettings& time = problem_.time;
    const auto is_unchanged = [&](const std::string& key) {
      const auto config = summary.problem_record.find(record_key::config);
      return config != summary.problem_record.end() &&
             parse_config_entries(config->second)[key] == parse_config_entries(problem_.resolved_config)[key];
    };
    if (summary.outcome == RunOutcome::steady && time.steady_tolerance &&
        (summary.problem_record.empty() || is_unchanged("time.steady_tolerance"))) {
      return time.steps ? *time.steps >= summary.steps : *time.end >= summary.time;
    }
    if (time.steps) return *time.steps == summary.steps;
    return std::abs(*time.end - summary.time) <= end_time_tolerance * *time.end ||
           (summary.outcome != RunOutcome::steady && is_unchanged("time.end"));
  }

  // A finished run with output.fields = none is known from its summary alone.
  bool adopt_finished_summary() {
    if (!problem_.output.fields.empty() || std::filesystem::exists(directory_ / result_name::final_fields))
      return false;
    const std::optional<Summary> summary = read_finished_summary(directory_ / result_name::summary);
    if (!summary || !has_reached_end(*summary)) return false;
    ProblemRecord stored = summary->problem_record;
    if (stored.empty()) {
      if (summary->plugin != problem_.plugin.name) return false;
      stored = {{record_key::precision, precision_name(summary->precision)},
                {record_key::cells,
                 fmt::to_string(fmt::join(std::span(summary->grid.cells).first(summary->grid.dims), " "))}};
    }
    restart_state_ = {.finished_summary = summary};
    compare_with(stored, result_name::summary);
    return true;
  }

  const OutputDirectory& directory_;
  const Problem& problem_;
  const ProblemRecord& record_;
  RestartState restart_state_;
  std::vector<StoredFields> candidates_;  // files that should be checkpoints
  std::optional<StoredFields> final_state_;
  std::exception_ptr error_;  // why a file was skipped
};

std::optional<std::string> read_stored_config(const std::filesystem::path& directory) {
  const std::optional<Summary> summary = read_finished_summary(directory / result_name::summary);
  if (summary && summary->problem_record.contains(record_key::config)) {
    return summary->problem_record.at(record_key::config);
  }
  for (const std::string& name : list_results(directory)) {
    try {
      if (name.ends_with(".h5")) return read_problem_record(FieldFileReader(directory / name)).at(record_key::config);
    } catch (const InputError&) {
      // It is damaged or not a checkpoint; another file may hold the config.
    }
  }
  return std::nullopt;
}

}  // namespace

RestartState find_restart_state(const OutputDirectory& directory, const Problem& problem, const ProblemRecord& record) {
  return ResultScan(directory, problem, record).find_results();
}

bool has_results_of(const std::filesystem::path& directory, const Problem& problem) {
  const auto get_defining_entries = [](const std::string& config) {
    ConfigEntries entries = parse_config_entries(config);
    std::erase_if(entries, [](const auto& entry) { return entry.first.starts_with("devices."); });
    return entries;
  };
  const std::optional<std::string> stored = read_stored_config(directory);
  return stored && get_defining_entries(*stored) == get_defining_entries(problem.resolved_config);
}

}  // namespace halocline
