#include "run/recorder.hpp"

#include <algorithm>

#include "io/final_files.hpp"
#include "report/report.hpp"

namespace halocline {
namespace {

constexpr double flush_seconds = 1;
constexpr std::size_t streaming_budget = std::size_t{16} << 20;  // keeps the disk busy, but frees no device early
constexpr std::size_t max_budget = std::size_t{2} << 30;         // a GPU may have more memory than its host

// Automatic checkpoints take at most 1% of the run time. The cost of the first is estimated from a slow disk's write
// rate.
constexpr double min_checkpoint_interval = 60;
constexpr double interval_per_cost = 100;
constexpr double assumed_bytes_per_second = 300e6;

std::size_t get_field_bytes(const Problem& problem, const Simulation& simulation) {
  return problem.fields.size() * simulation.channels() * problem.grid.cell_count() * bytes_per_real(problem.precision);
}

std::size_t get_background_budget(std::size_t field_bytes, const Communicator& communicator) {
  return communicator.count() == 1 ? std::min(field_bytes, max_budget)
                                   : std::min(field_bytes / 4 / communicator.count(), streaming_budget);
}

// The field that was an image if it is written, else the first.
const std::string& get_image_field(const Problem& problem) {
  for (const Field& field : problem.fields) {
    const auto* array = std::get_if<std::shared_ptr<const ArraySource>>(&field.initial.from);
    if (array != nullptr && (*array)->image() && std::ranges::contains(problem.output.fields, field.name)) {
      return field.name;
    }
  }
  return problem.output.fields.front();
}

}  // namespace

Recorder::Recorder(const OutputDirectory& directory, const RestartState& restart_state, const Problem& problem,
                   const ProblemRecord& record, const Simulation& simulation, const Communicator& communicator)
    : directory_(directory),
      problem_(problem),
      record_(record),
      budget_(get_background_budget(get_field_bytes(problem, simulation), communicator)),
      index_(directory / result_name::series, field_layout(problem, simulation, problem.output.fields)),
      checkpoint_cost_(static_cast<double>(get_field_bytes(problem, simulation)) / assumed_bytes_per_second) {
  std::optional<Index> keep_through;
  if (restart_state.checkpoint) {
    keep_through = restart_state.checkpoint->step;
    StepTable::require_columns(directory / result_name::diagnostics, simulation.get_diagnostic_columns(),
                               restart_state.is_plugin_updated);
    const auto is_probe_key = [](const std::string& key) { return key.starts_with("probe."); };
    StepTable::require_columns(
        directory / result_name::probes, simulation.get_probe_columns(),
        restart_state.is_plugin_updated && std::ranges::none_of(restart_state.changed_keys, is_probe_key));
  }
  directory.remove_temporaries();
  for (const auto& [name, new_name] : restart_state.rejected_names)
    std::filesystem::rename(directory / name, directory / new_name);
  for (const std::string& name : restart_state.superseded) directory.remove(name);
  if (restart_state.is_plugin_updated) {
    StepTable::add_missing_columns(directory / result_name::diagnostics, simulation.get_diagnostic_columns());
    StepTable::add_missing_columns(directory / result_name::probes, simulation.get_probe_columns());
  }
  diagnostics_.emplace(directory / result_name::diagnostics, simulation.get_diagnostic_columns(), keep_through);
  if (!problem.probes.empty())
    probes_.emplace(directory / result_name::probes, simulation.get_probe_columns(), keep_through);
  for (const StoredFields& snapshot : restart_state.snapshots) {
    if (snapshot.has_output_fields) index_.add_existing(snapshot.name, snapshot.time);
  }
}

void Recorder::add_rows(const Progress& progress) {
  queue_.check();
  for (const Row& row : progress.probes) {
    if (probes_) probes_->add(row.step, row.time, row.values);
  }
  if (const auto& row = progress.diagnostics) diagnostics_->add(row->step, row->time, row->values);
  if (since_flush_.seconds() >= flush_seconds) flush_tables();
}

void Recorder::flush_tables() {
  since_flush_ = {};
  diagnostics_->flush();
  if (probes_) probes_->flush();
}

void Recorder::wait() {
  flush_tables();
  queue_.wait();
}

void Recorder::write(Simulation& simulation, const FieldFile& file) {
  wait();
  const Stopwatch writing;
  const std::size_t budget = file.run_continues ? budget_ : std::min(budget_, streaming_budget);
  queue_.push(
      [this, file, writing, time = simulation.time(),
       commit = queue_field_file(queue_, budget, directory_ / file.name, problem_, record_, simulation, file.content)] {
        if (file.content.with_state) {
          diagnostics_->sync();
          if (probes_) probes_->sync();
        }
        commit();
        if (file.content.with_state) checkpoint_cost_ = writing.seconds();
        if (parse_snapshot_index(file.name)) index_.add(file.name, time);
      });
  if (file.content.with_state) since_checkpoint_ = {};
}

bool Recorder::is_checkpoint_due() const {
  return since_checkpoint_.seconds() >= problem_.output.checkpoint_seconds.value_or(
                                            std::max(min_checkpoint_interval, interval_per_cost * checkpoint_cost_));
}

void Recorder::write_final_files(const StoredFields& source) {
  wait();
  const std::filesystem::path path = directory_ / result_name::final_fields;
  if (source.name != result_name::final_fields) link_or_copy(directory_ / source.name, path);
  if (!index_.ends_at(source.time)) index_.add_existing(path.filename(), source.time);

  const FieldFileReader file(path);
  if (problem_.grid.dims == 1 && problem_.grid.cell_count() <= max_final_csv_cells) {
    std::vector<NamedArray> columns;
    for (const std::string& name : problem_.output.fields) columns.push_back({name, file.array(name)});
    write_final_csv(directory_ / result_name::final_table, problem_.grid, columns);
  }
  if (problem_.image) {
    write_final_png(directory_ / result_name::final_image, *file.array(get_image_field(problem_)), *problem_.image);
  }
}

void Recorder::finish(const Summary& summary) {
  wait();
  if (!problem_.output.fields.empty()) index_.flush();
  if (summary.outcome != RunOutcome::diverged) directory_.remove(result_name::last_good);
  if (is_complete(summary.outcome)) directory_.remove(result_name::checkpoint);
  write_summary(directory_ / result_name::summary, summary);  // after all data, as it marks a run that has ended
  write_report(directory_, problem_);
}

}  // namespace halocline
