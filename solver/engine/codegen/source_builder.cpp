#include "engine/codegen/source_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <sstream>
#include <vector>

#include "common/text.hpp"

namespace halocline {
namespace {

constexpr std::size_t max_file_bytes = 1 << 20;
constexpr std::string_view include_prefix = "#include \"";
constexpr std::string_view line_prefix = "#line ";
constexpr std::string_view kernel_prefix = "kernels/";

std::string get_quoted_text(const std::string& line) {
  const std::size_t begin = line.find('"') + 1;
  return line.substr(begin, line.find('"', begin) - begin);
}

// "FILE:LINE" for each line of `program_text` from a kernel file, else an empty string. The index counts from 1.
std::vector<std::string> list_kernel_locations(const std::string& program_text) {
  std::vector<std::string> locations(1);
  std::string file;
  int line_number = 0;
  std::istringstream lines(program_text);
  for (std::string line; std::getline(lines, line);) {
    locations.push_back(file.starts_with(kernel_prefix) ? fmt::format("{}:{}", file, line_number++) : "");
    if (!line.starts_with(line_prefix)) continue;
    file = get_quoted_text(line);
    // The directive may be a plugin's own, with a macro as its operand.
    if (file.starts_with(kernel_prefix)) std::istringstream(line.substr(line_prefix.size())) >> line_number;
  }
  return locations;
}

}  // namespace

void SourceBuilder::include_file(const std::string& path) {
  if (!included_paths_.insert(path).second) return;
  std::istringstream lines(read_text_file(kernel_directory_ / path, max_file_bytes));
  bool needs_directive = true;
  int line_number = 1;
  for (std::string line; std::getline(lines, line); ++line_number) {
    if (line.starts_with(include_prefix)) {
      include_file(get_quoted_text(line));
      needs_directive = true;
      continue;
    }
    if (needs_directive) text_ += fmt::format("{}{} \"{}{}\"\n", line_prefix, line_number, kernel_prefix, path);
    needs_directive = false;
    text_ += line + '\n';
  }
}

int SourceBuilder::append_code(std::string_view code) {
  const int first_line = static_cast<int>(std::ranges::count(text_, '\n')) + 2;
  text_ += fmt::format("{}{} \"program.cl\"\n{}", line_prefix, first_line, code);
  return first_line;
}

std::string map_kernel_locations(const std::string& log, const std::string& program_text) {
  // The length of the file name is bounded because std::regex recurses once per character.
  static const std::regex location(R"(([^\s=:]{1,500}):(\d{1,9})(?=:\d))");
  const std::vector<std::string> locations = list_kernel_locations(program_text);
  std::string mapped_log;
  auto copied_end = log.begin();
  for (std::sregex_iterator match(log.begin(), log.end(), location), end; match != end; ++match) {
    const std::string file = match->str(1);
    const std::size_t line_number = std::stoul(match->str(2));
    const bool is_program = !file.starts_with(kernel_prefix) && !file.ends_with(".h");
    if (!is_program || line_number >= locations.size() || locations[line_number].empty()) continue;
    mapped_log.append(copied_end, (*match)[0].first).append(locations[line_number]);
    copied_end = (*match)[0].second;
  }
  return mapped_log.append(copied_end, log.end());
}

}  // namespace halocline
