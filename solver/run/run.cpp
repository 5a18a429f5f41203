#include "run/run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/tuning/tuning_cache.hpp"
#include "run/checkpoint.hpp"
#include "run/recorder.hpp"

namespace halocline {
namespace {

namespace fs = std::filesystem;

constexpr double observer_interval_seconds = 0.1;

// A rank's request to stop or to write a checkpoint between two steps. Clocks and signals differ between ranks, so all
// ranks act on the union of their requests.
struct ControlRequest {
  int signal = 0;
  bool is_past_wall_limit = false;
  bool checkpoint = false;
};

// Snapshots are checkpoints unless the config asks for smaller ones.
bool writes_all_fields(const Problem& problem) {
  return std::ranges::all_of(problem.fields, [&](const Field& field) {
    return !field.is_output || std::ranges::contains(problem.output.fields, field.name);
  });
}

void check_field_names(const Problem& problem) {
  if (problem.image && problem.image->channels > 1 && std::ranges::contains(problem.get_output_names(), "channel")) {
    throw InputError({problem.plugin.path.string()},
                     "'channel' names an axis of a colour image's results; rename the field");
  }
}

class Run {
 public:
  Run(const Problem& problem, const Selection& selection, Communicator& communicator, RunObserver& observer)
      : problem_(problem), selection_(selection), communicator_(communicator), observer_(observer) {}

  RunStatus operator()(const OutputOptions& output_options) {
    check_field_names(problem_);
    // An existing directory is validated before the slow kernel build, and modified only after the build has succeeded.
    if (is_root_rank() && fs::exists(output_options.directory))
      open_output_directory(output_options.directory, output_options.policy);
    load(restart_state_.checkpoint);
    const Progress first = simulation_->advance();
    broadcast_restart_state();
    if (is_finished_without_checkpoint_ ||
        (restart_state_.finished && first.termination != Progress::TerminationReason::running)) {
      return report_finished_run();
    }
    if (is_root_rank()) start_recording(output_options);
    try {
      record(first);
      while (status_.outcome == RunOutcome::running) record(simulation_->advance());
    } catch (const InstabilityError& instability) {
      throw DivergenceError(instability.what() + keep_last_good_state(instability.last_good_step()));
    }
    return status_;
  }

 private:
  [[nodiscard]] bool is_root_rank() const { return communicator_.rank() == 0; }

  // The record is created on first use, because that reads all input arrays.
  const ProblemRecord& get_record() {
    if (record_.empty()) record_ = create_problem_record(problem_);
    return record_;
  }

  void open_output_directory(const fs::path& path, ExistingOutputPolicy policy) {
    directory_.emplace(path, policy, problem_.input_files);
    status_.directory = path;
    if (policy == ExistingOutputPolicy::resume)
      restart_state_ = find_restart_state(*directory_, problem_, get_record());
    if (policy == ExistingOutputPolicy::overwrite) restart_state_.superseded = directory_->results();
  }

  // Starts from rank 0's `checkpoint`, or from the initial state.
  void load(const std::optional<StoredFields>& checkpoint) {
    const std::string local = checkpoint ? (*directory_ / checkpoint->name).string() : "";
    const std::vector<char> path = communicator_.all_gather(std::vector(local.begin(), local.end()));
    simulation_.reset();
    const Checkpoint stored = path.empty() ? Checkpoint{} : open_checkpoint({path.begin(), path.end()}, problem_);
    simulation_.emplace(problem_, selection_, communicator_, path.empty() ? nullptr : &stored, get_tuning_directory());
  }

  // Broadcasts what rank 0 found in the output directory.
  void broadcast_restart_state() {
    if (!restart_state_.snapshots.empty()) last_snapshot_ = restart_state_.snapshots.back();
    const std::vector<Index> found =
        communicator_.all_gather<Index>({last_snapshot_.step, parse_snapshot_index(last_snapshot_.name).value_or(-1),
                                         restart_state_.finished ? 1 : 0, restart_state_.finished_summary ? 1 : 0});
    last_snapshot_.step = found[0];
    next_snapshot_ = found[1] + 1;
    restart_state_.finished = found[2] != 0;
    is_finished_without_checkpoint_ = found[3] != 0;
    status_.first_step = simulation_->step();
    if (restart_state_.checkpoint) status_.resumed_from = restart_state_.checkpoint->name;
  }

  RunStatus report_finished_run() {
    if (!restart_state_.changed_keys.empty()) {
      throw InputError(
          {status_.directory.string()},
          fmt::format(
              "the run has already ended, so the change to {} would have no effect; {}start again with --overwrite",
              fmt::join(restart_state_.changed_keys, ", "),
              restart_state_.finished_summary ? "" : "give a later end, or "));
    }
    restart_state_.notes.emplace_back("the run had already ended, so its results stay as they are");
    status_.outcome = RunOutcome::reached_end;
    update_status();
    if (const std::optional<Summary>& finished = restart_state_.finished_summary) {
      status_.first_step = status_.step = finished->steps;
      status_.time = finished->time;
    }
    if (is_root_rank()) observer_.started(status_);
    return status_;
  }

  void start_recording(const OutputOptions& output_options) {
    const ProblemRecord& record = get_record();
    if (!directory_) {
      const bool named = !output_options.directory.empty();
      open_output_directory(
          named ? output_options.directory : create_unique_directory("out" / problem_.config_path.stem()),
          output_options.policy == ExistingOutputPolicy::overwrite ? ExistingOutputPolicy::overwrite
                                                                   : ExistingOutputPolicy::reject);
    }
    recorder_.emplace(*directory_, restart_state_, problem_, record, *simulation_, communicator_);
    update_status();
    observer_.started(status_);
  }

  void record(const Progress& progress) {
    if (recorder_) recorder_->add_rows(progress);
    if (progress.diagnostics) status_.energy = progress.diagnostics->values.front();
    const bool ended = progress.termination != Progress::TerminationReason::running;
    const bool full_snapshot = progress.snapshot && write_snapshot(*progress.snapshot, !ended);
    if (ended) {
      if (!progress.diagnostics) status_.energy = simulation_->compute_diagnostics().values.front();
      write_final_state(full_snapshot);
      finish(progress.termination == Progress::TerminationReason::steady ? RunOutcome::steady
                                                                         : RunOutcome::reached_end);
      return;
    }
    const ControlRequest request = reduce_control_requests();
    const bool stops = request.signal != 0 || request.is_past_wall_limit;
    if (!full_snapshot && (stops || request.checkpoint)) write_checkpoint(result_name::checkpoint, !stops);
    status_.signal = request.signal;
    if (stops) {
      finish(request.signal != 0 ? RunOutcome::signal : RunOutcome::wall_limit);
    } else if (is_root_rank() && since_observed_.seconds() >= observer_interval_seconds) {
      since_observed_ = {};
      update_status();
      observer_.progressed(status_);
    }
  }

  ControlRequest reduce_control_requests() {
    const ControlRequest local{
        .signal = observer_.stop_signal(),
        .is_past_wall_limit = problem_.time.wall_limit && clock_.seconds() >= *problem_.time.wall_limit,
        .checkpoint = recorder_ && recorder_->is_checkpoint_due()};
    ControlRequest all;
    for (const ControlRequest& request : communicator_.all_gather(std::vector{local})) {
      all = {std::max(all.signal, request.signal), all.is_past_wall_limit || request.is_past_wall_limit,
             all.checkpoint || request.checkpoint};
    }
    // Ignore time.wall_limit until step > first_step, so that every restart advances.
    all.is_past_wall_limit = all.is_past_wall_limit && simulation_->step() > status_.first_step;
    return all;
  }

  void write(const FieldFile& file) {
    if (recorder_) {
      recorder_->write(*simulation_, file);
    } else {
      send_field_file(problem_, *simulation_, file.content);
    }
  }

  // Returns true if it wrote a snapshot that is also a checkpoint.
  bool write_snapshot(Index number, bool run_continues) {
    if (problem_.output.fields.empty() || simulation_->step() == last_snapshot_.step) return false;
    number = std::max(number, next_snapshot_);  // a resume with a longer `every` must not replace earlier ones
    next_snapshot_ = number + 1;
    last_snapshot_ = {format_snapshot_name(number), simulation_->step(), simulation_->time()};
    write({last_snapshot_.name, {problem_.output.fields, writes_all_fields(problem_)}, run_continues});
    return writes_all_fields(problem_);
  }

  void write_checkpoint(std::string_view name, bool run_continues) {
    status_.energy = simulation_->compute_diagnostics().values.front();
    write({std::string(name), {problem_.get_output_names(), true}, run_continues});
  }

  void write_final_state(bool in_last_snapshot) {
    if (problem_.output.fields.empty()) return;
    const StoredFields own{std::string(result_name::final_fields), simulation_->step(), simulation_->time()};
    if (!in_last_snapshot) write({own.name, {problem_.output.fields, true}, false});
    if (recorder_) recorder_->write_final_files(in_last_snapshot ? last_snapshot_ : own);
  }

  // Repeats the run up to `step` and writes last-good.h5, because keeping a valid copy of the grid would take 50% more
  // memory. Returns the text to append to the divergence message.
  std::string keep_last_good_state(std::optional<Index> step) {
    if (!step) return "";
    try {
      if (recorder_) recorder_->wait();
      load(is_root_rank() ? find_restart_state(*directory_, problem_, record_).checkpoint : std::nullopt);
      while (simulation_->step() < *step && reduce_control_requests().signal == 0) simulation_->advance(*step);
      write_checkpoint(result_name::last_good, false);
      finish(RunOutcome::diverged);
      communicator_.all_gather_bytes({});  // a rank that failed now would interrupt rank 0's writing
    } catch (const std::exception& error) {
      return fmt::format("\nThe last good state could not be kept: {}", error.what());
    }
    return fmt::format("\nThe last good state, at step {}, is in {}", status_.step,
                       (status_.directory / result_name::last_good).string());
  }

  void finish(RunOutcome outcome) {
    status_.outcome = outcome;
    if (recorder_) recorder_->wait();
    update_status();
    if (recorder_) recorder_->finish(create_summary());
  }

  void update_status() {
    status_.estimate = simulation_->get_estimate();
    add_notes(status_.estimate, selection_.notes);
    add_notes(status_.estimate, restart_state_.notes);
    status_.resume_notes = restart_state_.notes;
    status_.step = simulation_->step();
    status_.time = simulation_->time();
    status_.wall_seconds = clock_.seconds();
    const double updates =
        static_cast<double>(problem_.grid.cell_count()) * static_cast<double>(status_.step - status_.first_step);
    status_.cell_updates_per_second = updates > 0 ? updates / simulation_->stepping_seconds() : 0;
  }

  [[nodiscard]] Summary create_summary() const {
    const DecompositionInfo& decomposition = status_.estimate.decomposition;
    Summary summary{.outcome = status_.outcome,
                    .plugin = problem_.plugin.name,
                    .precision = problem_.precision,
                    .steps = status_.step,
                    .first_step = status_.first_step,
                    .time = status_.time,
                    .dt = status_.estimate.dt,
                    .grid = problem_.grid,
                    .energy = status_.energy,
                    .fuse = decomposition.fuse,
                    .sweep = decomposition.sweep,
                    .wall_seconds = status_.wall_seconds,
                    .stepping_seconds = simulation_->stepping_seconds(),
                    .cell_updates_per_second = status_.cell_updates_per_second,
                    .devices = {}};
    for (const DecompositionInfo::Worker& worker : decomposition.workers) {
      summary.devices.push_back({worker.device, worker.slices.size() * problem_.grid.cells_per_slice()});
    }
    if (is_complete(status_.outcome) && problem_.output.fields.empty()) summary.problem_record = record_;
    return summary;
  }

  const Problem& problem_;
  const Selection& selection_;
  Communicator& communicator_;
  RunObserver& observer_;
  const Stopwatch clock_;
  Stopwatch since_observed_;
  RunStatus status_;
  StoredFields last_snapshot_{.name = "", .step = -1};
  Index next_snapshot_ = 0;
  bool is_finished_without_checkpoint_ = false;
  std::optional<Simulation> simulation_;

  // On rank 0 only.
  std::optional<OutputDirectory> directory_;
  ProblemRecord record_;
  RestartState restart_state_;
  std::optional<Recorder> recorder_;
};

}  // namespace

void add_notes(RunEstimate& estimate, const std::vector<std::string>& notes) {
  for (const std::string& note : notes) {
    if (!std::ranges::contains(estimate.notes, note)) estimate.notes.push_back(note);
  }
}

RunStatus run_problem(const Problem& problem, const Selection& selection, Communicator& communicator,
                      const OutputOptions& output_options, RunObserver& observer) {
  return Run(problem, selection, communicator, observer)(output_options);
}

}  // namespace halocline
