// What a run stores about its problem, and how a resume compares that with the present problem.
#pragma once

#include <map>

#include "problem/problem.hpp"

namespace halocline {

// Texts by the names below. A checkpoint stores them as /state/run.NAME. Records of earlier versions lack some.
using ProblemRecord = std::map<std::string, std::string>;

namespace record_key {
constexpr const char* config = "config";
constexpr const char* inputs = "inputs";  // a line "SECTION.KEY = DIGEST" per input file
constexpr const char* plugin_digest = "plugin_digest";
constexpr const char* shipped_plugin = "shipped_plugin";  // "NAME REVISION", or empty for a user's plugin
constexpr const char* precision = "precision";
constexpr const char* cells = "cells";
constexpr const char* spacing = "spacing";
constexpr const char* origin = "origin";
}  // namespace record_key

// Reads every input array once.
ProblemRecord create_problem_record(const Problem& problem);

// Values by "SECTION.KEY", or by "KEY" above the first section.
using ConfigEntries = std::map<std::string, std::string>;
ConfigEntries parse_config_entries(const std::string& config);

// The revision of the shipped plugin that wrote `stored`, if `plugin` is that shipped plugin with another text.
std::optional<int> find_outdated_revision(const ProblemRecord& stored, const Plugin& plugin);

// Throws InputError, naming `stored_path`, if the grid, the precision or a user's plugin has changed.
void require_same_problem(const ProblemRecord& stored, const std::filesystem::path& stored_path,
                          const Problem& problem);

// The other keys that bear on the results and have changed, as "parameters.alpha". Input files count by their content.
std::vector<std::string> find_changed_keys(const ProblemRecord& stored, const ProblemRecord& present);

}  // namespace halocline
