#include "plugin/symbol_table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace halocline {
namespace {

constexpr std::size_t max_definitions = 2048;

Tokens slice(const Tokens& tokens, std::size_t begin, std::size_t end) {
  return {tokens.begin() + static_cast<std::ptrdiff_t>(begin), tokens.begin() + static_cast<std::ptrdiff_t>(end)};
}

// Checks that brackets and conditionals nest, so that all branches can be read as one text.
class Nesting {
 public:
  explicit Nesting(const std::vector<Location>& lines) : lines_(lines) {}

  void add(const Token& token) {
    if (token.is_any("( [ {")) open_.push_back(&token);
    if (!token.is_any(") ] }")) return;
    if (open_.empty()) reject(token, fmt::format("this '{}' closes nothing; remove it or open it", token.text));
    if (!is_bracket(*open_.back())) reject_branch(token);
    if (!is_listed(open_.back()->text + token.text, "() [] {}")) reject_unclosed();
    open_.pop_back();
  }

  void add(const PreprocessorLine& line) {
    const Token& keyword = line.keyword();
    if (line.opens_conditional()) open_.push_back(&keyword);
    if (!keyword.is_any("elif else endif")) return;
    if (open_.empty() || is_bracket(*open_.back())) {
      if (std::ranges::any_of(open_, [](const Token* open) { return !is_bracket(*open); }))
        reject_branch(*open_.back());
      reject(keyword, fmt::format("this #{} has no #if; remove it or add one", keyword.text));
    }
    if (keyword.text == "endif") open_.pop_back();
  }

  void finish() const {
    if (open_.empty()) return;
    if (is_bracket(*open_.back())) reject_unclosed();
    reject(*open_.back(), fmt::format("this #{} never ends; add #endif", open_.back()->text));
  }

 private:
  static bool is_bracket(const Token& token) { return !token.is_name(); }

  [[noreturn]] void reject(const Token& token, const std::string& message) const {
    throw InputError(lines_[token.line], message);
  }
  [[noreturn]] void reject_unclosed() const {
    reject(*open_.back(), fmt::format("this '{}' is never closed; add the matching bracket", open_.back()->text));
  }
  [[noreturn]] void reject_branch(const Token& bracket) const {
    reject(bracket, fmt::format("this '{}' has no partner in its branch of #if; open and close each bracket within "
                                "one branch, and end the #if with #endif",
                                bracket.text));
  }

  const std::vector<Location>& lines_;
  std::vector<const Token*> open_;
};

void check_nesting(const TokenizedText& text, const std::vector<Location>& lines) {
  Nesting nesting(lines);
  auto line = text.preprocessor.begin();
  for (std::size_t i = 0; i <= text.code.size(); ++i) {
    for (; line != text.preprocessor.end() && line->position == i; ++line) nesting.add(*line);
    if (i < text.code.size()) nesting.add(text.code[i]);
  }
  nesting.finish();
}

Definition read_macro(const Tokens& line, const std::vector<Location>& lines) {
  Definition macro;
  macro.kind = Definition::Kind::macro;
  macro.name = line[2];
  std::size_t body = 3;
  if (token_at(line, body).text == "(" && line[body].begin == macro.name.end) {
    macro.is_function_like = true;
    body = find_group_ends(line)[body];
    macro.parameters = slice(line, 4, std::max<std::size_t>(4, body - 1));
  }
  macro.body = slice(line, body, line.size());
  if (std::ranges::count(macro.body, "{", &Token::text) != std::ranges::count(macro.body, "}", &Token::text)) {
    throw InputError(lines[macro.name.line],
                     fmt::format("the braces of macro '{}' do not match; open and close them in the same macro, or "
                                 "write them where it is used",
                                 macro.name.text));
  }
  return macro;
}

class FunctionFinder {
 public:
  FunctionFinder(const Tokens& code, const SymbolTable& macros, const std::vector<Location>& lines)
      : code_(code), ends_(find_group_ends(code)), macros_(macros), lines_(lines) {}

  std::vector<Definition> find() {
    for (std::size_t i = 0; i < code_.size(); i = ends_[i]) {
      const Token& token = code_[i];
      if (token.is_any("= typedef")) is_data_ = true;
      if (is_data_ && token.text != ";") continue;

      if (token.is_name() && function_makers_.contains(token.text)) reject_macro(token);
      if (token.is_name() && token_at(code_, i + 1).text == "(" && !token.is_any("__attribute__ _Pragma")) name_ = i;
      if (token.text == ";" || (token.text == "{" && name_)) finish_statement(i);
    }
    return std::move(found_);
  }

 private:
  // `last` is the semicolon, or the brace that opens a function's body.
  void finish_statement(std::size_t last) {
    if (name_ && !is_data_) add_function(*name_, last);
    start_ = ends_[last];
    name_.reset();
    is_data_ = false;
  }

  void add_function(std::size_t name, std::size_t last) {
    const bool has_body = code_[last].text == "{";
    if (macros_.has_macro(code_[name].text)) {
      if (has_body) reject_macro(code_[name]);
      return;
    }
    if (name == start_) return;  // no return type, which the compiler reports

    Definition function;
    function.kind = has_body ? Definition::Kind::function : Definition::Kind::prototype;
    function.name = code_[name];
    function.specifiers = slice(code_, start_, name);
    for (std::size_t i = ends_[name + 1]; i < last; ++i) function.specifiers.push_back(code_[i]);
    function.parameters = slice(code_, name + 2, ends_[name + 1] - 1);
    if (has_body) function.body = slice(code_, last, ends_[last]);
    found_.push_back(std::move(function));
  }

  [[noreturn]] void reject_macro(const Token& macro) const {
    throw InputError(lines_[macro.line], fmt::format("macro '{}' makes or renames a function, which hides what it "
                                                     "reads from the solver; write the function out",
                                                     macro.text));
  }

  const Tokens& code_;
  std::vector<std::size_t> ends_;
  const SymbolTable& macros_;
  const std::vector<Location>& lines_;
  std::set<std::string> function_makers_ = macros_.add_expanding_macros({"{", "CELL"});

  std::size_t start_ = 0;  // of the current statement
  std::optional<std::size_t> name_;
  bool is_data_ = false;
  std::vector<Definition> found_;
};

}  // namespace

std::vector<const Definition*> SymbolTable::find_definitions(const std::string& name) const {
  std::vector<const Definition*> bodies;
  for (auto [entry, end] = definitions.equal_range(name); entry != end; ++entry) {
    if (entry->second.kind != Definition::Kind::prototype) bodies.push_back(&entry->second);
  }
  return bodies;
}

bool SymbolTable::has_macro(const std::string& name) const {
  return std::ranges::any_of(find_definitions(name), &Definition::is_macro);
}

std::set<std::string> SymbolTable::add_expanding_macros(std::set<std::string> words) const {
  std::map<std::string, std::set<std::string>> users;
  for (const auto& [name, definition] : definitions) {
    if (!definition.is_macro()) continue;
    for (const Token& token : definition.body) users[token.text].insert(name);
  }
  std::vector<std::string> pending(words.begin(), words.end());
  while (!pending.empty()) {
    const std::set<std::string>& macros = users[pending.back()];
    pending.pop_back();
    for (const std::string& macro : macros) {
      if (words.insert(macro).second) pending.push_back(macro);
    }
  }
  return words;
}

SymbolTable build_symbol_table(const TokenizedText& text, const std::vector<Location>& lines) {
  SymbolTable symbol_table;
  const auto add = [&](Definition definition) {
    if (symbol_table.definitions.size() == max_definitions) {
      throw InputError(lines[definition.name.line],
                       fmt::format("a plugin can have at most {} functions and macros; remove some", max_definitions));
    }
    definition.body_ends = find_group_ends(definition.body);
    const std::string name = definition.name.text;
    symbol_table.definitions.emplace(name, std::move(definition));
  };
  for (const PreprocessorLine& line : text.preprocessor) {
    if (line.keyword().text == "define" && line.operand().is_name()) add(read_macro(line.tokens, lines));
  }
  check_nesting(text, lines);
  for (Definition& function : FunctionFinder(text.code, symbol_table, lines).find()) add(std::move(function));
  return symbol_table;
}

bool contains_any_name(const Tokens& tokens, const std::set<std::string>& words) {
  return std::ranges::any_of(tokens, [&](const Token& token) { return words.contains(token.text); });
}

}  // namespace halocline
