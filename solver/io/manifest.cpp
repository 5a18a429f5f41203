#include "io/manifest.hpp"

#include <fmt/format.h>

#include <bit>
#include <sstream>

#include "common/text_digest.hpp"

namespace halocline {

std::string format_manifest(const Manifest& manifest) {
  std::string text;
  for (const auto& [path, digest] : manifest) text += fmt::format("{} {}\n", digest, path);
  return text + digest_text(text) + '\n';
}

std::optional<Manifest> parse_manifest(const std::string& text) {
  Manifest manifest;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t space = line.find(' '); space != std::string::npos) {
      manifest[line.substr(space + 1)] = line.substr(0, space);
    }
  }
  return format_manifest(manifest) == text ? std::optional(manifest) : std::nullopt;
}

std::string digest_attributes(Index step, double time, int channel_count,
                              const std::map<std::string, double>& get_state_numbers) {
  std::string text = fmt::format("{} {} {}\n", step, std::bit_cast<std::uint64_t>(time), channel_count);
  for (const auto& [name, value] : get_state_numbers) {
    text += fmt::format("{} {}\n", name, std::bit_cast<std::uint64_t>(value));
  }
  return digest_text(text);
}

}  // namespace halocline
