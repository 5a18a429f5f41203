#include "plugin/includes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "plugin/tokens.hpp"

namespace halocline {
namespace {

namespace fs = std::filesystem;

constexpr int max_include_depth = 32;

bool is_pragma_once(const PreprocessorLine& line) {
  return line.keyword().text == "pragma" && line.operand().text == "once";
}

// True if `#ifndef NAME`, `#define NAME` and `#endif` enclose the whole file.
bool has_include_guard(const TokenizedText& file) {
  const std::vector<PreprocessorLine>& lines = file.preprocessor;
  if (lines.size() < 3 || lines[0].position > 0 || lines[1].keyword().text != "define") return false;
  std::string condition;
  for (const Token& token : lines[0].tokens) condition += token.is_any("( )") ? "" : token.text;
  const std::string& name = lines[1].operand().text;
  if (condition != "#ifndef" + name && condition != "#if!defined" + name) return false;

  int depth = 0;
  for (const PreprocessorLine& line : lines) {
    if (line.opens_conditional()) ++depth;
    if (depth == 1 && line.keyword().is_any("elif else endif")) {
      return &line == &lines.back() && line.position == file.code.size();
    }
    if (line.keyword().text == "endif") --depth;
  }
  return false;
}

fs::path get_identity(const fs::path& path) {
  std::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  return error ? path : canonical;
}

class Expander {
 public:
  explicit Expander(Plugin& plugin) : plugin_(plugin) {}

  // `conditional` says that an #if may skip this copy of the file, so that a later one is still needed.
  void expand(std::string_view text, const fs::path& path, const Location& named_at, int depth, bool conditional) {
    bytes_ += text.size();
    if (bytes_ > max_plugin_bytes) {
      throw InputError(named_at, fmt::format("the plugin and its includes exceed the limit of {} bytes; shorten them",
                                             max_plugin_bytes));
    }
    const std::string file = (depth == 0 ? path : path.lexically_normal()).string();
    const TokenizedText tokens = tokenize(text);
    if (tokens.unclosed_comment_line) {
      throw InputError({file, *tokens.unclosed_comment_line + 1}, "this comment never ends; close it with */");
    }

    const fs::path identity = get_identity(path);
    const bool once = std::ranges::any_of(tokens.preprocessor, is_pragma_once);
    const bool guarded = has_include_guard(tokens);
    if (once || guarded) skipped_.insert(identity);
    // Only the compiler knows which copies an #if keeps, so it gets a guard in place of the pragma.
    const bool needs_guard = once && (conditional || std::ranges::contains(given_guards_, identity));
    if (needs_guard) open_guard(identity, file);

    Location where{file, 1};
    std::size_t copied = 0;
    int conditionals = guarded ? -1 : 0;
    for (const PreprocessorLine& line : tokens.preprocessor) {
      if (line.opens_conditional()) ++conditionals;
      if (line.keyword().text == "endif") --conditionals;
      const bool includes = line.keyword().text == "include";
      if (!includes && !is_pragma_once(line)) continue;

      append(text.substr(copied, line.tokens.front().begin - copied), where);
      if (includes) include(line, path, where, depth + 1, conditional || conditionals > 0);
      copied = line.tokens.back().end;
      where.line = line.tokens.back().line + 1;
    }
    append(text.substr(copied), where);

    if (needs_guard) append_line("#endif", {file, 0});
    if (conditional) skipped_.erase(identity);
  }

 private:
  void include(const PreprocessorLine& line, const fs::path& from, const Location& where, int depth, bool conditional) {
    const std::string& quoted = line.operand().text;
    if (line.tokens.size() != 3 || quoted.size() < 3 || !quoted.starts_with('"') || !quoted.ends_with('"')) {
      throw InputError(where, "a plugin can include only its own files; write #include \"FILE\", relative to this one");
    }
    const fs::path path = from.parent_path() / quoted.substr(1, quoted.size() - 2);
    if (skipped_.contains(get_identity(path))) return;
    if (depth > max_include_depth) {
      throw InputError(where, fmt::format("includes nest more than {} deep; if {} includes itself, add #pragma once",
                                          max_include_depth, quoted));
    }
    expand(read_text_file(path, max_plugin_bytes, where), path, where, depth, conditional);
  }

  void open_guard(const fs::path& identity, const std::string& file) {
    const auto number = std::ranges::find(given_guards_, identity) - given_guards_.begin();
    if (number == std::ssize(given_guards_)) given_guards_.push_back(identity);
    append_line(fmt::format("#ifndef HC_INCLUDED_{}", number), {file, 0});
    append_line(fmt::format("#define HC_INCLUDED_{}", number), {file, 0});
  }

  // Advances `where.line` by the number of line ends in `text`.
  void append(std::string_view text, Location& where) {
    while (!text.empty()) {
      const std::size_t end = text.find('\n');
      append_line(text.substr(0, end), where);
      if (end == std::string_view::npos) return;
      text.remove_prefix(end + 1);
      ++where.line;
    }
  }

  void append_line(std::string_view line, const Location& where) {
    plugin_.text.append(line).push_back('\n');
    plugin_.lines.push_back(where);
  }

  Plugin& plugin_;
  std::size_t bytes_ = 0;
  std::set<fs::path> skipped_;  // guarded files that the compiler is sure to have seen
  std::vector<fs::path> given_guards_;
};

}  // namespace

void expand_includes(const std::string& text, Plugin& plugin) {
  Expander(plugin).expand(text, plugin.path, {plugin.path.string(), 0}, 0, false);
}

}  // namespace halocline
