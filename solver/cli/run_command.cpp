// `solver run`: solves one problem.
#include <fmt/core.h>

#include <boost/program_options/value_semantic.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/exit_status.hpp"
#include "cli/run_console.hpp"
#include "cli/run_options.hpp"
#include "cli/stop_signals.hpp"
#include "config/ini.hpp"
#include "config/problem_reader.hpp"
#include "mpi/host.hpp"

namespace halocline {
namespace {

class Watcher : public RunObserver {
 public:
  Watcher(const Problem& problem, bool prints) {
    if (prints) console_.emplace(problem);
  }

  void started(const RunStatus& status) override {
    defer_stop_signals();
    if (console_) console_->open(status);
  }
  void progressed(const RunStatus& status) override {
    if (console_) console_->show(status);
  }
  void finished(const RunStatus& status) {
    if (console_) console_->close(status);
  }
  int stop_signal() override { return get_stop_signal(); }

 private:
  std::optional<RunConsole> console_;
};

// A wrapper script, or hosts with files of their own, can give each rank another problem. Only the devices may differ.
void require_same_run(const Problem& problem, bool dry, Communicator& communicator) {
  std::string text = problem.plugin.text + (dry ? "dry" : "");
  read_ini(problem.resolved_config, "", [&](const IniLine& line) {
    if (!line.is_header && line.name != "use") text.append(line.name).append("=").append(line.value);
  });
  const std::vector<std::size_t> all = communicator.all_gather(std::vector{std::hash<std::string>{}(text)});
  const auto other = std::ranges::adjacent_find(all, std::not_equal_to{});
  if (other == all.end()) return;
  throw InputError({problem.config_path.string()},
                   fmt::format("rank {} has another config, plugin or options than rank 0; give all the same, or use "
                               "`solver batch` for separate problems",
                               other - all.begin() + 1));
}

int run(const Arguments& arguments) {
  Communicator& communicator = *arguments.communicator;
  catch_stop_signals();
  if (communicator.count() > 1) defer_stop_signals();  // only rank 0 receives RunObserver::started
  const OutputOptions output_options = read_output_options(arguments);
  const Problem problem = load_problem(arguments.operands[0], read_overrides(arguments));
  if (communicator.count() > 1) require_same_run(problem, arguments.has("dry-run"), communicator);
  const Selection selection = get_device_share(
      select_devices(discover_devices(), problem.devices.use, problem.precision, problem.devices.use_where),
      communicator);
  const bool prints = communicator.rank() == 0 && !arguments.has("quiet");
  if (arguments.has("dry-run")) {
    RunEstimate estimate = estimate_run(problem, selection, communicator);
    add_notes(estimate, selection.notes);
    if (prints) print(describe_run(problem, estimate));
    return exit_status::done;
  }
  Watcher watcher(problem, prints);
  const RunStatus status = run_problem(problem, selection, communicator, output_options, watcher);
  watcher.finished(status);
  return get_exit_status(status);
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Solve the problem in a config",
          .example = "configs/heat-1d.ini --grid.cells=400 --out out/fine",
          .operands = "CONFIG",
          .min_operands = 1,
          .max_operands = 1,
          .takes_overrides = true,
          .takes_ranks = true,
          .add_options =
              [](auto add) {
                add("out", boost::program_options::value<std::string>()->value_name("DIR"),
                    "Where the results go. Default: a new directory under out/");
                add_run_options(add);
                add("dry-run", "Check the config and print dt, steps, split and memory");
              },
          .run = run};
}

}  // namespace halocline
