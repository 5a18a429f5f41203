// Solves a config's text in the test's own process.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/problem_reader.hpp"
#include "engine/simulation.hpp"

namespace halocline::test {

using Fields = std::map<std::string, std::vector<double>>;

struct Solution {
  Fields initial, final;
  std::vector<Row> diagnostics, probes;
  std::vector<Row> snapshots;  // without values
  RunEstimate estimate;
  Progress::TerminationReason termination = Progress::TerminationReason::running;
};

// `plugin`, if given, is the text of the file test.cl.
Problem problem_of(const std::string& config, const std::vector<Override>& overrides = {},
                   const std::string& plugin = "");
Selection selection_for(const Problem& problem);
Fields fields_of(Simulation& simulation, const Problem& problem);

// Calls `between` after each call of `advance`.
Solution solve(const Problem& problem, const std::function<void(Simulation&)>& between = {});

// The first cell whose bits differ, or an empty text.
std::string first_difference(const Fields& found, const Fields& expected);

}  // namespace halocline::test
