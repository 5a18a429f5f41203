// Reads a config and its overrides into a Problem.
#pragma once

#include "problem/problem.hpp"

namespace halocline {

// `--grid.cells=200` is {"grid.cells", "200"}.
struct Override {
  std::string key;
  std::string value;
};

Problem load_problem(const std::filesystem::path& config, const std::vector<Override>& overrides);

// The same for a config's `text`. Messages name `config`, and paths are relative to its directory.
Problem parse_problem(std::string_view text, const std::filesystem::path& config,
                      const std::vector<Override>& overrides);

}  // namespace halocline
