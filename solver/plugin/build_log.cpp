#include "plugin/build_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "common/characters.hpp"

namespace halocline {
namespace {

constexpr std::size_t max_errors = 5;
constexpr std::size_t max_line_length = 2000;  // std::regex recurses once per character

struct LogError {
  std::string message;
  std::vector<int> lines;  // where it is, then the macros that it came through
};

// The prelude pastes a prefix to the first argument of each form, so a wrong one shows as an undeclared identifier.
std::string rewrite_message(const std::string& message) {
  static const std::regex pasted(R"(undeclared identifier 'hc_(near|next|ddt|source|varies)_(\w+)')");
  std::smatch match;
  if (std::regex_search(message, match, pasted)) {
    const std::string form = match[1];
    const std::string name = match[2];
    const std::string scope = "in a function that takes CELL";
    if (form == "near") {
      return fmt::format("'{}' cannot be read at an offset here; name a declared field or parameter, {}", name, scope);
    }
    return fmt::format("{}({}) is not available here; name a declared {}, {}", form, name,
                       form == "varies" ? "parameter" : "field", scope);
  }
  // Drop guesses at the prelude's own names, and the prefixes that PoCL and kernels/stencil/integer_powers.cl give
  // built-in functions.
  static const std::regex internal(R"(; did you mean 'hc_\w*'\?|\b_cl_|\bhc_own_|\bhc_index_)");
  return std::regex_replace(message, internal, "");
}

// Replaces the name of a warning that kernels/stencil/plugin_api.cl made an error with what to do about it.
std::string add_advice(const std::string& message) {
  static const std::regex option(R"( \[-W[^\]]*\]$)");
  static const std::regex missing_return("does not return a value|end of non-void function");
  const std::string text = std::regex_replace(message, option, "");
  if (std::regex_search(text, missing_return)) return text + "; end the function with a return statement";
  if (text.contains(" uninitialized ")) return text + "; give the variable a value in its declaration";
  return text.contains("unsequenced modification") ? text + "; split the expression into statements" : text;
}

std::vector<LogError> read_errors(const std::string& log) {
  // PoCL puts the severity first; the others follow clang.
  static const std::regex severity_first(
      R"(^(error|warning|note): .*?:(\d{1,9}):\d+(?: <Spelling=.*?:(\d{1,9}):\d+>)?: (.*))");
  static const std::regex location_first(R"(^\S.*?:(\d{1,9}):\d+: (?:fatal )?(error|warning|note): (.*))");

  std::vector<LogError> errors;
  bool in_error = false;
  const auto add = [&](const std::string& severity, const std::string& line, const std::string& message) {
    if (severity != "note") in_error = severity == "error";
    if (severity == "error") errors.push_back({std::string(trim(message)), {}});
    if (in_error) errors.back().lines.push_back(std::stoi(line));
  };
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    line.resize(std::min(line.size(), max_line_length));
    std::smatch match;
    if (std::regex_search(line, match, severity_first)) {
      add(match[1], match[2], match[4]);
      if (match[3].matched) add("note", match[3], "");
    } else if (std::regex_search(line, match, location_first)) {
      add(match[2], match[1], match[3]);
    }
  }
  return errors;
}

}  // namespace

std::string map_build_log(const std::string& log, const Plugin& plugin, int first_line) {
  const auto in_plugin = [&](int line) { return line >= first_line && line - first_line < std::ssize(plugin.lines); };
  std::vector<std::string> messages;
  for (const LogError& error : read_errors(log)) {
    const auto line = std::ranges::find_if(error.lines, in_plugin);
    if (line == error.lines.end()) continue;
    const std::string message = plugin.lines[*line - first_line].prefix() + add_advice(rewrite_message(error.message));
    if (!std::ranges::contains(messages, message)) messages.push_back(message);
    if (messages.size() == max_errors) break;
  }
  return messages.empty() ? log : fmt::format("{}", fmt::join(messages, "\n"));
}

}  // namespace halocline
