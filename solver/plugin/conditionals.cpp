#include "plugin/conditionals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>

namespace halocline {
namespace {

struct Branch {
  const Token* keyword = nullptr;
  bool is_unconditional = false;
  bool are_all_disabled = false;  // this branch and the earlier ones of its #if
};

std::string get_condition(const PreprocessorLine& line) {
  std::string condition;
  for (const Token& token : line.tokens) condition += token.is_any("# ( )") ? "" : token.text;
  return condition;
}

// Whether the line at `index` tests that a macro is undefined, and the next one defines it.
bool is_include_guard(const std::vector<PreprocessorLine>& lines, std::size_t index) {
  if (index + 1 == lines.size() || lines[index + 1].keyword().text != "define") return false;
  const std::string condition = get_condition(lines[index]);
  const std::string& name = lines[index + 1].operand().text;
  return condition == "ifndef" + name || condition == "if!defined" + name;
}

void update_branches(const std::vector<PreprocessorLine>& lines, std::size_t index, std::vector<Branch>& branches) {
  const PreprocessorLine& line = lines[index];
  const std::string condition = get_condition(line);
  if (line.opens_conditional()) {
    branches.push_back({&line.keyword(), condition == "if1" || is_include_guard(lines, index), condition == "if0"});
  } else if (!branches.empty() && line.keyword().text == "endif") {
    branches.pop_back();
  } else if (!branches.empty() && line.keyword().is_any("elif else")) {
    const bool is_reached = branches.back().are_all_disabled;
    branches.back() = {&line.keyword(), is_reached && is_listed(condition, "else elif1"),
                       is_reached && condition == "elif0"};
  }
}

}  // namespace

void check_directive_conditions(const TokenizedText& text, const std::vector<Location>& lines) {
  std::vector<std::pair<const Token*, const Token*>> conditional;  // a directive, and the keyword that it is under
  std::set<std::string> unconditional;  // by location, since a file can be included both ways
  std::vector<Branch> branches;
  std::size_t index = 0;
  for (const Token& comment : text.comments) {
    if (!comment.text.starts_with("//@")) continue;
    for (; index < text.preprocessor.size() && text.preprocessor[index].tokens[0].begin < comment.begin; ++index) {
      update_branches(text.preprocessor, index, branches);
    }
    const auto branch = std::ranges::find(branches, false, &Branch::is_unconditional);
    if (branch == branches.end()) {
      unconditional.insert(lines[comment.line].prefix());
    } else {
      conditional.emplace_back(&comment, branch->keyword);
    }
  }
  for (const auto& [directive, keyword] : conditional) {
    if (unconditional.contains(lines[directive->line].prefix())) continue;
    const Location& opened_at = lines[keyword->line];
    throw InputError(lines[directive->line],
                     fmt::format("this directive is under the #{} at {}:{}, but directives apply whatever the "
                                 "condition; move it outside the #if, or disable it with #if 0",
                                 keyword->text, opened_at.file, opened_at.line));
  }
}

}  // namespace halocline
