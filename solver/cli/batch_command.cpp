// `solver batch`: independent jobs, on a thread per device that takes the next one whenever it is free.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/program_options/value_semantic.hpp>
#include <boost/thread/scoped_thread.hpp>
#include <iostream>
#include <list>
#include <mutex>
#include <set>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/exit_status.hpp"
#include "cli/run_console.hpp"
#include "cli/run_options.hpp"
#include "cli/stop_signals.hpp"
#include "common/atomic_file.hpp"
#include "common/stopwatch.hpp"
#include "config/problem_reader.hpp"
#include "io/step_table.hpp"
#include "run/batch_history.hpp"
#include "run/restart_state.hpp"

namespace halocline {
namespace {

constexpr double table_seconds = 1;

struct Outcome {
  std::optional<int> status;  // empty until the job has ended
  std::string message{};
  std::optional<std::size_t> worker{};
  double seconds = 0;
};

class JobObserver : public RunObserver {
 public:
  explicit JobObserver(std::function<void(const RunStatus&)> on_start) : on_start_(std::move(on_start)) {}

  void started(const RunStatus& status) override { on_start_(status); }
  int stop_signal() override { return get_stop_signal(); }

 private:
  std::function<void(const RunStatus&)> on_start_;
};

std::string get_status_name(std::optional<int> status) {
  if (!status) return "unfinished";
  if (*status == exit_status::done) return "done";
  if (*status == exit_status::bad_input) return "bad_input";
  if (*status == exit_status::diverged) return "blew_up";
  return *status == exit_status::system_failure ? "failed" : "stopped";
}

Outcome get_failure_outcome() {
  const Failure failure = describe_failure(std::current_exception());
  return {failure.status, failure.message};
}

// The whole batch would wait for a job that a CPU took from a GPU, so `auto` keeps to the fastest kind of device.
std::vector<Device> choose_workers(const DeviceSettings& settings, Precision precision) {
  Selection selection = select_devices(discover_devices(), settings.use, precision, settings.use_where);
  const DeviceKind fastest = selection.devices.front().kind;
  std::erase_if(selection.devices, [&](const Device& device) { return selection.automatic && device.kind != fastest; });
  return selection.devices;
}

class Batch {
 public:
  Batch(const Arguments& arguments, std::vector<Job> jobs)
      : overrides_(read_overrides(arguments)),
        output_options_(read_output_options(arguments)),
        quiet_(arguments.has("quiet")),
        jobs_(std::move(jobs)),
        outcomes_(jobs_.size()),
        resume_notes_(jobs_.size()) {}

  int operator()() {
    check_jobs();
    const OutputDirectory directory(output_options_.directory, output_options_.policy, {});
    if (output_options_.policy == ExistingOutputPolicy::reject &&
        std::filesystem::exists(directory / batch_table_name)) {
      throw InputError({directory.path().string()},
                       "this directory already holds a batch; add --resume or --overwrite, or choose another --out");
    }
    assign_directories();
    defer_stop_signals();
    directory.remove_temporaries();
    write_table();
    print_row("Job", "Device", "Time", "Status");
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      if (outcomes_[job].status) print_outcome(job);
    }
    {
      std::vector<boost::scoped_thread<>> threads;
      for (std::size_t worker = 0; worker < workers_.size(); ++worker)
        threads.emplace_back([=, this] { run_worker_loop(worker); });
    }
    write_table();
    return finish_batch();
  }

 private:
  [[nodiscard]] Problem load(const Job& job) const {
    std::vector<Override> overrides = overrides_;
    overrides.insert(overrides.end(), job.varied.begin(), job.varied.end());
    Problem problem = load_problem(job.config, overrides);
    problem.devices.shares.clear();
    return problem;
  }

  // Loads every job's config first, so that an error is reported before any job runs. The problems are discarded,
  // because they keep their input arrays open.
  void check_jobs() {
    std::optional<DeviceSettings> devices;
    Precision precision = Precision::single;
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      try {
        const Problem problem = load(jobs_[job]);
        if (!devices) devices = problem.devices;
        precision = std::max(precision, problem.precision);
        waiting_.push_back(job);
        input_files_.insert(problem.input_files.begin(), problem.input_files.end());
      } catch (const InputError&) {
        outcomes_[job] = get_failure_outcome();
      }
    }
    if (!devices) throw InputError(outcomes_.front().message);
    workers_ = choose_workers(*devices, precision);
    for (std::size_t worker = 0; worker < workers_.size(); ++worker) {
      device_width_ = std::max(device_width_, format_device_label(worker).size());
    }
  }

  [[nodiscard]] bool has_own_results(const Job& job) const try {
    return has_results_of(output_options_.directory / job.name, load(job));
  } catch (const InputError&) {
    return false;
  }

  // batch.csv is about to attribute each directory to its job, so none may keep the results of another job.
  void assign_directories() {
    const BatchHistory history(output_options_.directory);
    if (output_options_.policy == ExistingOutputPolicy::resume) {
      history.assign_directories(jobs_, [this](const Job& job) { return has_own_results(job); });
    }
    for (const Job& job : jobs_) {
      name_width_ = std::max(name_width_, job.name.size());
      if (!relative_config_paths_.contains(job.config)) {
        relative_config_paths_[job.config] = history.get_relative_config_path(job);
      }
      const std::filesystem::path path = output_options_.directory / job.name;
      if (output_options_.policy == ExistingOutputPolicy::resume || list_results(path).empty()) continue;
      if (output_options_.policy == ExistingOutputPolicy::overwrite && history.is_recorded(job)) continue;
      const OutputDirectory directory(path, output_options_.policy, {input_files_.begin(), input_files_.end()});
      for (const std::string& name : directory.results()) directory.remove(name);
    }
    history.save_other_jobs(jobs_);
  }

  void run_worker_loop(std::size_t worker) {
    std::unique_lock lock(mutex_);
    while (!waiting_.empty() && get_stop_signal() == 0) {
      const std::size_t job = waiting_.front();
      waiting_.pop_front();
      lock.unlock();
      const Stopwatch clock;
      Outcome outcome = solve(job, workers_[worker]);
      outcome.worker = worker;
      outcome.seconds = clock.seconds();
      lock.lock();
      outcomes_[job] = outcome;
      print_outcome(job);
      try {
        if (since_table_.seconds() >= table_seconds) write_table();
      } catch (const SystemError&) {
        // The jobs continue. The table is written again at the end, which reports a failure.
      }
    }
  }

  Outcome solve(std::size_t job_index, const Device& device) try {
    const Job& job = jobs_[job_index];
    JobObserver observer([&](const RunStatus& status) {
      const std::lock_guard lock(mutex_);
      resume_notes_[job_index] = status.resume_notes;
      if (quiet_) return;
      for (const std::string& note : status.resume_notes) print(fmt::format("Note: {} (job {})\n", note, job.name));
    });
    Communicator alone;
    const Selection selection{.devices = {device}, .automatic = false, .notes = {}};
    const OutputOptions output_options{output_options_.directory / job.name, output_options_.policy};
    return {get_exit_status(run_problem(load(job), selection, alone, output_options, observer))};
  } catch (...) {
    return get_failure_outcome();
  }

  [[nodiscard]] std::string format_device_label(std::size_t worker) const {
    return fmt::format("{} ({})", workers_[worker].index, workers_[worker].name);
  }

  void print_row(std::string_view job, std::string_view device, std::string_view time, std::string_view status) const {
    if (!quiet_)
      print(fmt::format("{:<{}}  {:<{}}  {:>11}  {}\n", job, name_width_, device, device_width_, time, status));
  }

  void print_outcome(std::size_t job) const {
    const Outcome& outcome = outcomes_[job];
    print_row(jobs_[job].name, outcome.worker ? format_device_label(*outcome.worker) : "",
              outcome.worker ? format_duration(outcome.seconds) : "", get_status_name(outcome.status));
    if (!outcome.message.empty()) std::cerr << fmt::format("{} (job {})\n", outcome.message, jobs_[job].name);
  }

  void write_table() {
    since_table_ = {};
    std::vector<std::string> header{"job", "config"};
    for (const Override& varied : jobs_.front().varied) header.push_back(varied.key);
    header.insert(header.end(), {"worker", "device", "seconds", "status", "exit_status", "message", "notes",
                                 std::string(config_path_column)});
    AtomicFile file(output_options_.directory / batch_table_name);
    file.append(format_csv_line(header));
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      const auto& [status, message, worker, seconds] = outcomes_[job];
      std::vector<std::string> row{jobs_[job].name, jobs_[job].config};
      for (const Override& varied : jobs_[job].varied) row.push_back(varied.value);
      row.insert(
          row.end(),
          {worker ? fmt::to_string(*worker) : "", worker ? workers_[*worker].name : "",
           worker ? fmt::format("{:.3f}", seconds) : "", get_status_name(status), status ? fmt::to_string(*status) : "",
           message, fmt::to_string(fmt::join(resume_notes_[job], ". ")), relative_config_paths_.at(jobs_[job].config)});
      file.append(format_csv_line(row));
    }
    file.commit();
  }

  // Returns the highest exit status of any job.
  [[nodiscard]] int finish_batch() const {
    int highest = exit_status::done;
    for (const Outcome& outcome : outcomes_) {
      highest = std::max(highest, outcome.status.value_or(exit_status::stopped_by(get_stop_signal())));
    }
    if (quiet_) return highest;
    print(fmt::format("\n{} of {} jobs done; see {}\n",
                      std::ranges::count(outcomes_, std::optional(exit_status::done), &Outcome::status), jobs_.size(),
                      (output_options_.directory / batch_table_name).string()));
    return highest;
  }

  std::vector<Override> overrides_;
  OutputOptions output_options_;
  bool quiet_;
  std::vector<Job> jobs_;
  std::set<std::filesystem::path> input_files_;  // of all jobs
  std::map<std::filesystem::path, std::string> relative_config_paths_;
  std::vector<Device> workers_;
  std::size_t name_width_ = std::string_view("Job").size();
  std::size_t device_width_ = std::string_view("Device").size();

  std::mutex mutex_;  // guards the members below and printing
  std::list<std::size_t> waiting_;
  std::vector<Outcome> outcomes_;
  std::vector<std::vector<std::string>> resume_notes_;  // per job
  Stopwatch since_table_;
};

int run_batch(const Arguments& arguments) {
  catch_stop_signals();
  const auto variations = parse_variations(arguments.options["vary"].as<std::vector<std::string>>());
  return Batch(arguments, list_jobs(arguments.operands, variations))();
}

}  // namespace

Command batch_command() {
  namespace po = boost::program_options;
  return {.name = "batch",
          .summary = "Solve several configs, or one for several values, side by side on the devices",
          .example = "configs/heat-1d.ini --vary grid.cells=100,200,400 --out out/sweep",
          .operands = "CONFIG...",
          .min_operands = 1,
          .max_operands = SIZE_MAX,
          .takes_overrides = true,
          .add_options =
              [](auto add) {
                add("out", po::value<std::string>()->value_name("DIR")->required(),
                    "Gets batch.csv and a directory per job");
                add("vary", po::value<std::vector<std::string>>()->value_name("KEY=A,B,C")->default_value({}, ""),
                    "A job per value; repeat it for every combination");
                add_run_options(add);
              },
          .run = run_batch};
}

}  // namespace halocline
