// The list of digests that a checkpoint stores of its own content.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "common/grid.hpp"

namespace halocline {

// A text under /state.
constexpr const char* manifest_name = "run.digests";
// An attribute of /state, which distinguishes a file that has lost its manifest from one that never had any.
constexpr const char* manifest_version_name = "run.digests_version";
constexpr double manifest_version = 1;
// The manifest's entry for the attributes of the root and of /state.
constexpr const char* manifest_attributes_key = "(attributes)";

// Digests by dataset path.
using Manifest = std::map<std::string, std::string>;

// A line "DIGEST PATH" per entry, and then the digest of those lines.
std::string format_manifest(const Manifest& manifest);
// Empty unless `text` is exactly what format_manifest returned.
std::optional<Manifest> parse_manifest(const std::string& text);

std::string digest_attributes(Index step, double time, int channel_count,
                              const std::map<std::string, double>& get_state_numbers);

}  // namespace halocline
