// What a command declares about itself, and what it gets from the command line.
#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/variables_map.hpp>
#include <string>
#include <vector>

#include "config/problem_reader.hpp"

namespace halocline {

class Communicator;

struct Arguments {
  std::vector<std::string> operands;
  boost::program_options::variables_map options;
  std::vector<Override> overrides;       // in the order typed
  Communicator* communicator = nullptr;  // the ranks that run the command

  [[nodiscard]] bool has(const std::string& option) const { return options.contains(option); }
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;   // what follows "solver NAME"
  std::string operands;  // as the usage line shows them: "CONFIG"
  std::size_t min_operands = 0;
  std::size_t max_operands = 0;
  bool takes_overrides = false;
  bool takes_ranks = false;  // whether it may run on several MPI ranks
  void (*add_options)(boost::program_options::options_description_easy_init add) = nullptr;
  int (*run)(const Arguments& arguments) = nullptr;  // returns the exit status
};

// `words` follow the command's name. With --help among them, the operands are not counted.
Arguments parse_arguments(const Command& command, const std::vector<std::string>& words);

boost::program_options::options_description get_options(const Command& command);
std::string format_usage(const Command& command);
std::string format_help(const Command& command);

}  // namespace halocline
