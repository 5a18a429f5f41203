#include "run/batch_jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "config/value_tokenizer.hpp"

namespace halocline {
namespace {

constexpr std::size_t max_jobs = 100'000;
constexpr std::size_t max_name_bytes = 120;

// Safe as one directory's name, and needs no quotes in a shell.
std::string make_directory_name(const Job& job) {
  std::string name = job.config.stem();
  for (const auto& [key, value] : job.varied) name += fmt::format("_{}={}", key.substr(key.find('.') + 1), value);
  const auto unsafe = [](char c) {
    return is_ascii(c) && !is_letter(c) && !is_digit(c) && !std::string_view(".+-=").contains(c);
  };
  std::ranges::replace_if(name, unsafe, '_');
  if (name.size() > max_name_bytes) {
    name.resize(max_name_bytes);
    while (!name.empty() && !is_ascii(name.back())) name.pop_back();  // do not split a UTF-8 sequence
  }
  return name.empty() || name.starts_with('.') ? "job" + name : name;
}

void name_jobs(std::vector<Job>& jobs) {
  // In lower case, as some file systems see them.
  std::map<std::string, int> uses{{std::string(batch_table_name), 1}, {std::string(earlier_jobs_table_name), 1}};
  for (Job& job : jobs) {
    job.name = make_directory_name(job);
    if (const int use = ++uses[lower_case(job.name)]; use > 1) job.name += fmt::format("~{}", use);
  }
}

}  // namespace

std::vector<Variation> parse_variations(const std::vector<std::string>& texts) {
  const Location where{"--vary"};
  std::vector<Variation> variations;
  for (const std::string& text : texts) {
    const std::size_t equals = std::min(text.find('='), text.size());
    Variation variation{std::string(trim(text.substr(0, equals))),
                        split_commas(text.substr(std::min(equals + 1, text.size())))};
    if (variation.key.empty() || variation.values.empty() || std::ranges::contains(variation.values, "")) {
      throw InputError(where, fmt::format("{} lacks a key or a value; write --vary SECTION.KEY=A,B,C", excerpt(text)));
    }
    if (std::ranges::contains(variations, variation.key, &Variation::key)) {
      throw InputError(where,
                       fmt::format("{} is varied twice; give all its values in one list", excerpt(variation.key)));
    }
    if (lower_case(variation.key).starts_with("devices.")) {
      throw InputError(where, "each job runs on whichever worker is free; name the workers with --devices");
    }
    variations.push_back(std::move(variation));
  }
  return variations;
}

std::vector<Job> list_jobs(const std::vector<std::string>& configs, const std::vector<Variation>& variations) {
  std::vector<Job> jobs;
  for (const std::string& config : configs) jobs.push_back({"", config, {}});
  for (const Variation& variation : variations) {
    if (jobs.size() * variation.values.size() > max_jobs) {
      throw InputError({"--vary"}, fmt::format("this makes more than the limit of {} jobs; split the batch", max_jobs));
    }
    std::vector<Job> combined;
    for (const Job& job : jobs) {
      for (const std::string& value : variation.values)
        combined.emplace_back(job).varied.push_back({variation.key, value});
    }
    jobs = std::move(combined);
  }
  name_jobs(jobs);
  return jobs;
}

}  // namespace halocline
