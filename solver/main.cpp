// The `solver` executable: finds the command, runs it and reports its failure.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/exit_status.hpp"
#include "cli/status_reduction.hpp"
#include "cli/stop_signals.hpp"
#include "common/text.hpp"
#include "mpi/launch.hpp"

namespace halocline {
namespace {

std::atomic<bool> command_ended = false;

std::string format_overview() {
  Table rows;
  for (const Command& command : all_commands())
    rows.push_back({command.name + " " + command.operands, command.summary});
  return fmt::format(
      "Halocline solves explicit stencil problems on any OpenCL devices.\n\n"
      "Usage: solver COMMAND [ARGUMENTS]\n\nCommands:\n{}\n"
      "`solver COMMAND --help` shows a command's options and an example; `solver --version` shows the version.\n",
      format_table(rows, "  "));
}

Command find_command(const std::string& name) {
  std::vector<std::string> known;
  for (const Command& command : all_commands()) {
    if (command.name == name) return command;
    known.push_back(command.name);
  }
  if (name.ends_with(".ini"))
    throw InputError({"solver"}, fmt::format("the command is missing; try `solver run {}`", name));
  known.insert(known.end(), {"--help", "--version"});
  throw InputError({"solver"}, fmt::format("there is no command '{}'; {}", name, suggest(name, known)));
}

int show(const std::string& text) {
  print(text);
  return exit_status::done;
}

int dispatch(const std::vector<std::string>& words, Communicator& communicator) {
  if (words.empty()) throw InputError({"solver"}, "the command is missing; choose one below\n\n" + format_overview());
  const std::string& first = words.front();
  if (first == "--version") return show("solver (Halocline) " HALOCLINE_VERSION "\n");
  if (first == "--help" || first == "-h" || first == "help") {
    return show(words.size() > 1 ? format_help(find_command(words[1])) : format_overview());
  }
  const Command command = find_command(first);
  if (communicator.count() > 1 && !command.takes_ranks) {
    throw InputError({"solver"}, fmt::format("`solver {}` does not spread over ranks; leave out mpirun", first));
  }
  Arguments arguments = parse_arguments(command, {words.begin() + 1, words.end()});
  arguments.communicator = &communicator;
  if (first == "run" || first == "batch" || first == "converge") reject_independent_tasks(communicator);
  return arguments.has("help") ? show(format_help(command)) : command.run(arguments);
}

// A driver's compiler may call exit(1), as PoCL's does when the disk of its cache is full.
void report_early_exit() {
  if (command_ended) return;
  std::cerr << "an OpenCL driver ended the process; check the free space for its cache (PoCL's is in ~/.cache)\n";
  std::_Exit(exit_status::system_failure);
}

int run_to_status(const std::vector<std::string>& words) try {
  start_signal_thread();
  const std::unique_ptr<Communicator> communicator = create_communicator();
  const Failure failure = reduce_exit_status(*communicator, [&] {
    const int status = dispatch(words, *communicator);
    check_stdout_errors();
    return status;
  });
  if (communicator->rank() == 0 && !failure.message.empty()) std::cerr << failure.message << '\n';
  return failure.status;
} catch (...) {
  const Failure failure = describe_failure(std::current_exception());
  std::cerr << failure.message << '\n';
  return failure.status;
}

}  // namespace
}  // namespace halocline

int main(int argc, char** argv) {
  // A closed pipe or a file-size limit then fails the write, instead of killing a run.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::atexit(halocline::report_early_exit);
  const int status = halocline::run_to_status({argv + 1, argv + argc});
  halocline::command_ended = true;
  return status;
}
