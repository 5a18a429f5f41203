#include "cli/run_options.hpp"

#include <boost/program_options/value_semantic.hpp>
#include <csignal>

#include "cli/exit_status.hpp"

namespace halocline {

void add_run_options(boost::program_options::options_description_easy_init& add) {
  add("devices", boost::program_options::value<std::string>()->value_name("SPEC"),
      "auto, fastest, all, gpu, cpu, or indices such as 0,1");
  add("resume", "Continue from the newest checkpoint in DIR");
  add("overwrite", "Replace the results in DIR; other files there stay");
  add("quiet", "Print errors only");
}

std::vector<Override> read_overrides(const Arguments& arguments) {
  std::vector<Override> overrides = arguments.overrides;
  if (arguments.has("devices")) overrides.push_back({"devices.use", arguments.options["devices"].as<std::string>()});
  return overrides;
}

OutputOptions read_output_options(const Arguments& arguments) {
  OutputOptions output_options;
  if (arguments.has("out")) {
    output_options.directory = arguments.options["out"].as<std::string>();
    if (output_options.directory.empty()) throw InputError({"--out"}, "the directory's name is empty; write --out DIR");
  }
  if (arguments.has("overwrite")) output_options.policy = ExistingOutputPolicy::overwrite;
  if (!arguments.has("resume")) return output_options;
  if (arguments.has("overwrite"))
    throw InputError({"--resume"}, "--overwrite would remove what it resumes; give one of them");
  if (!arguments.has("out")) throw InputError({"--resume"}, "the run's directory is missing; add --out DIR");
  output_options.policy = ExistingOutputPolicy::resume;
  return output_options;
}

int get_exit_status(const RunStatus& status) {
  if (status.outcome == RunOutcome::signal) return exit_status::stopped_by(status.signal);
  return status.outcome == RunOutcome::wall_limit ? exit_status::stopped_by(SIGALRM) : exit_status::done;
}

}  // namespace halocline
