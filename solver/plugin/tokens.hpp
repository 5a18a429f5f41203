// Splits OpenCL C into tokens, comments and preprocessor lines, without expanding macros.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/characters.hpp"

namespace halocline {

struct Token {
  enum class Kind { name, number, string, symbol, comment };
  Kind kind = Kind::symbol;
  std::string text;       // without line continuations
  std::size_t begin = 0;  // byte offsets in the source
  std::size_t end = 0;
  int line = 0;  // counting from 0

  [[nodiscard]] bool is_name() const { return kind == Kind::name; }
  // `words` is a list separated by spaces.
  [[nodiscard]] bool is_any(std::string_view words) const;
};

using Tokens = std::vector<Token>;

// An empty token for an index outside `tokens`, so that looking ahead or behind needs no check.
const Token& token_at(const Tokens& tokens, std::size_t index);

struct PreprocessorLine {
  Tokens tokens;             // from the '#' on
  std::size_t position = 0;  // how many tokens of code come before it

  [[nodiscard]] const Token& keyword() const { return token_at(tokens, 1); }
  [[nodiscard]] const Token& operand() const { return token_at(tokens, 2); }
  [[nodiscard]] bool opens_conditional() const { return keyword().is_any("if ifdef ifndef"); }
};

// Whatever `#if 0` switches off is left out.
struct TokenizedText {
  Tokens code;
  Tokens comments;
  std::vector<PreprocessorLine> preprocessor;
  std::optional<int> unclosed_comment_line;
};

TokenizedText tokenize(std::string_view text);

// For each token, the index after it, or after the whole group if it opens a bracket.
std::vector<std::size_t> find_group_ends(const Tokens& tokens);

bool is_listed(std::string_view word, std::string_view words);
bool is_name_character(char c);

}  // namespace halocline
