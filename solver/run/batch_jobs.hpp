// Turns configs and the values to vary into a list of jobs.
#pragma once

#include "config/problem_reader.hpp"

namespace halocline {

constexpr std::string_view batch_table_name = "batch.csv";
constexpr std::string_view earlier_jobs_table_name = "earlier-jobs.csv";

struct Variation {
  std::string key;
  std::vector<std::string> values;
};

// Reads each KEY=A,B,C.
std::vector<Variation> parse_variations(const std::vector<std::string>& texts);

struct Job {
  std::string name;  // of its output directory; unique in the batch
  std::filesystem::path config;
  std::vector<Override> varied;
};

// Each config with each combination of values. The last variation changes fastest.
std::vector<Job> list_jobs(const std::vector<std::string>& configs, const std::vector<Variation>& variations);

}  // namespace halocline
