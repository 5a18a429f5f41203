// Finds the functions and macros of a plugin. Every branch of an #if counts, since the config picks among them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/error.hpp"
#include "plugin/tokens.hpp"

namespace halocline {

struct Definition {
  enum class Kind { function, prototype, macro };
  Kind kind = Kind::function;
  Token name;
  Tokens specifiers;                   // of a function: what comes before its name, and attributes after it
  Tokens parameters;                   // between the brackets, commas included
  Tokens body;                         // of a function with its braces
  std::vector<std::size_t> body_ends;  // find_group_ends(body)
  bool is_function_like = false;       // of a macro: whether it has a parameter list

  [[nodiscard]] bool is_macro() const { return kind == Kind::macro; }
};

struct SymbolTable {
  std::multimap<std::string, Definition> definitions;

  // Returns the function and macro definitions of `name`.
  [[nodiscard]] std::vector<const Definition*> find_definitions(const std::string& name) const;
  [[nodiscard]] bool has_macro(const std::string& name) const;
  // Returns `words` and the names of the macros that can expand to one of them.
  [[nodiscard]] std::set<std::string> add_expanding_macros(std::set<std::string> words) const;
};

// Throws InputError if the functions cannot be delimited without running the preprocessor.
SymbolTable build_symbol_table(const TokenizedText& text, const std::vector<Location>& lines);

bool contains_any_name(const Tokens& tokens, const std::set<std::string>& words);

}  // namespace halocline
