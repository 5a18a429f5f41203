#include "plugin/tokens.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace halocline {
namespace {

// The text without its line continuations, and where each remaining byte came from.
struct SplicedText {
  std::string text;
  std::vector<std::size_t> offsets;
  std::vector<int> lines;
};

SplicedText splice_lines(std::string_view source) {
  SplicedText spliced;
  int line = 0;
  for (std::size_t i = 0; i < source.size(); ++i) {
    std::size_t after = source[i] == '\\' ? i + 1 : source.size();
    while (after < source.size() && is_blank(source[after])) ++after;
    if (after < source.size() && source[after] == '\n') {
      i = after;
    } else {
      spliced.text += source[i];
      spliced.offsets.push_back(i);
      spliced.lines.push_back(line);
    }
    if (source[i] == '\n') ++line;
  }
  return spliced;
}

std::size_t number_length(std::string_view text) {
  std::size_t length = 1;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool signs_exponent = (c == '+' || c == '-') && is_listed(text.substr(length - 1, 1), "e E p P");
    if (!is_name_character(c) && c != '.' && !signs_exponent) break;
  }
  return length;
}

// A string that is never closed ends with its line.
std::size_t string_length(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == text[0]) return i + 1;
    if (text[i] == '\n') return i;
    if (text[i] == '\\') ++i;
  }
  return text.size();
}

// The kind and length of the token that opens `text`. The length of a comment that never closes is npos.
std::pair<Token::Kind, std::size_t> measure_token(std::string_view text) {
  using enum Token::Kind;
  if (text.starts_with("//")) return {comment, std::min(text.find('\n'), text.size())};
  if (text.starts_with("/*")) {
    const std::size_t close = text.find("*/", 2);
    return {comment, close == std::string_view::npos ? close : close + 2};
  }
  if (text[0] == '"' || text[0] == '\'') return {string, string_length(text)};
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
    return {number, number_length(text)};
  }
  if (is_name_character(text[0])) return {name, std::ranges::find_if_not(text, is_name_character) - text.begin()};
  if (text.starts_with("...")) return {symbol, 3};
  const bool pair = text.size() > 1 && is_listed(text.substr(0, 2), "## -> ++ -- += -= *= /= == != <= >= && || << >>");
  return {symbol, pair ? 2 : 1};
}

// Sorts tokens into code, comments and preprocessor lines.
class TokenClassifier {
 public:
  void add(Token token) {
    if (token.kind == Token::Kind::comment) {
      if (disabled_depth_ == 0) result_.comments.push_back(std::move(token));
      return;
    }
    const bool first_on_line = std::exchange(at_line_start_, false);
    if (!line_.tokens.empty() || (first_on_line && token.text == "#")) {
      line_.tokens.push_back(std::move(token));
    } else if (disabled_depth_ == 0) {
      result_.code.push_back(std::move(token));
    }
  }

  void end_line() {
    at_line_start_ = true;
    if (line_.tokens.empty()) return;
    PreprocessorLine line = std::exchange(line_, {});
    if (disabled_depth_ > 0) {
      if (line.opens_conditional()) ++disabled_depth_;
      if (line.keyword().is_any(disabled_depth_ == 1 ? "elif else endif" : "endif")) --disabled_depth_;
      if (disabled_depth_ > 0) return;
    } else if (line.keyword().text == "if" && line.operand().text == "0" && line.tokens.size() == 3) {
      disabled_depth_ = 1;
    }
    line.position = result_.code.size();
    result_.preprocessor.push_back(std::move(line));
  }

  TokenizedText finish(std::optional<int> unclosed_comment_line) {
    end_line();
    result_.unclosed_comment_line = unclosed_comment_line;
    return std::move(result_);
  }

 private:
  TokenizedText result_;
  PreprocessorLine line_;
  bool at_line_start_ = true;
  int disabled_depth_ = 0;
};

}  // namespace

bool Token::is_any(std::string_view words) const { return is_listed(text, words); }

const Token& token_at(const Tokens& tokens, std::size_t index) {
  static const Token none;
  return index < tokens.size() ? tokens[index] : none;
}

TokenizedText tokenize(std::string_view text) {
  const SplicedText spliced = splice_lines(text);
  TokenClassifier classifier;
  for (std::size_t i = 0; i < spliced.text.size();) {
    const std::string_view rest = std::string_view(spliced.text).substr(i);
    if (rest[0] == '\n') classifier.end_line();
    if (rest[0] == '\n' || is_blank(rest[0])) {
      ++i;
      continue;
    }
    const auto [kind, length] = measure_token(rest);
    if (length == std::string_view::npos) return classifier.finish(spliced.lines[i]);
    classifier.add({kind, std::string(rest.substr(0, length)), spliced.offsets[i], spliced.offsets[i + length - 1] + 1,
                    spliced.lines[i]});
    i += length;
  }
  return classifier.finish(std::nullopt);
}

std::vector<std::size_t> find_group_ends(const Tokens& tokens) {
  std::vector<std::size_t> ends(tokens.size());
  std::ranges::iota(ends, 1);
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is_any("( [ {")) {
      open.push_back(i);
      ends[i] = tokens.size();
    } else if (tokens[i].is_any(") ] }") && !open.empty()) {
      ends[open.back()] = i + 1;
      open.pop_back();
    }
  }
  return ends;
}

bool is_listed(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    const std::string_view first = words.substr(0, words.find(' '));
    if (first == word) return true;
    words.remove_prefix(std::min(first.size() + 1, words.size()));
  }
  return false;
}

bool is_name_character(char c) { return is_letter(c) || is_digit(c); }

}  // namespace halocline
