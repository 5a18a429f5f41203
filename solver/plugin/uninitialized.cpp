#include "plugin/uninitialized.hpp"

namespace halocline {
namespace {

// `real`, and each NAME of `typedef struct { ... } NAME;` whose members all have such a type.
std::set<std::string> find_real_types(const Tokens& code) {
  const std::vector<std::size_t> ends = find_group_ends(code);
  std::set<std::string> types{"real"};
  for (std::size_t i = 0; i < code.size(); i = ends[i]) {
    if (code[i].text != "typedef" || token_at(code, i + 1).text != "struct") continue;
    const std::size_t brace = token_at(code, i + 2).is_name() ? i + 3 : i + 2;
    if (token_at(code, brace).text != "{") continue;
    bool has_only_reals = true;
    for (std::size_t k = brace + 1; k + 1 < ends[brace]; k = ends[k]) {
      const bool is_type = code[k - 1].is_any("{ ;");
      if (code[k].text == "*" || (is_type && !types.contains(code[k].text))) has_only_reals = false;
    }
    if (has_only_reals && token_at(code, ends[brace]).is_name()) types.insert(code[ends[brace]].text);
  }
  return types;
}

// `begin` is the index of the first declarator.
void add_declaration(const Definition& function, std::size_t begin, const SymbolTable& symbol_table,
                     std::multimap<std::size_t, std::string>& variables) {
  const Tokens& body = function.body;
  std::vector<const Token*> names;
  const Token* declarator = nullptr;
  std::size_t end = begin;
  for (; end < body.size() && !body[end].is_any("; }"); end = function.body_ends[end]) {
    // An initializer can assign an earlier variable, by its name or through a macro.
    for (std::size_t k = end; k < function.body_ends[end]; ++k) {
      const std::string& text = body[k].text;
      std::erase_if(names, [&](const Token* name) { return name->text == text || symbol_table.has_macro(text); });
    }
    if (body[end].text == "=") std::erase(names, declarator);
    const bool starts_declarator = end == begin || body[end - 1].text == ",";
    if (starts_declarator) declarator = &body[end];
    if (starts_declarator && body[end].is_name() && token_at(body, end + 1).is_any(", ; ["))
      names.push_back(&body[end]);
  }
  if (token_at(body, end).text != ";") return;
  for (const Token* name : names) {
    if (name->line == body[end].line) variables.emplace(body[end].end, name->text);  // No #if can lie between them.
  }
}

}  // namespace

std::multimap<std::size_t, std::string> find_uninitialized_reals(const TokenizedText& text,
                                                                 const SymbolTable& symbol_table) {
  const std::set<std::string> types = find_real_types(text.code);
  std::multimap<std::size_t, std::string> variables;
  for (const auto& [name, function] : symbol_table.definitions) {
    if (function.is_macro()) continue;
    const Tokens& body = function.body;
    for (std::size_t i = 1; i < body.size(); ++i) {
      if (body[i - 1].is_any("{ } ;") && types.contains(body[i].text))
        add_declaration(function, i + 1, symbol_table, variables);
      // Members of a local struct, and declarations in brackets, cannot be followed by a statement.
      if (body[i].text == "(") {
        i = function.body_ends[i] - 1;
      } else if (body[i].is_any("struct union")) {
        while (i < body.size() && body[i].text != ";") i = function.body_ends[i];
      }
    }
  }
  std::erase_if(variables, [&](const auto& variable) { return symbol_table.has_macro(variable.second); });
  return variables;
}

}  // namespace halocline
