// What `solver run` and `solver batch` share: their options, and the exit status of a run.
#pragma once

#include "cli/command.hpp"
#include "config/problem_reader.hpp"
#include "run/run.hpp"

namespace halocline {

// --devices, --resume, --overwrite and --quiet.
void add_run_options(boost::program_options::options_description_easy_init& add);

// Returns the overrides on the command line, with --devices converted to devices.use.
std::vector<Override> read_overrides(const Arguments& arguments);
OutputOptions read_output_options(const Arguments& arguments);

int get_exit_status(const RunStatus& status);

}  // namespace halocline
