#include "plugin/annotations.hpp"

#include "plugin/uninitialized.hpp"

namespace halocline {
namespace {

using Insertions = std::map<std::size_t, std::string>;  // by byte offset

void add_inlining(const SymbolTable& symbol_table, Insertions& insertions) {
  const std::set<std::string> opt_outs =
      symbol_table.add_expanding_macros({"noinline", "__noinline__", "kernel", "__kernel", "extern"});
  std::set<std::string> left_alone;  // by name, since a prototype and its definition must agree
  for (const auto& [name, definition] : symbol_table.definitions) {
    if (contains_any_name(definition.specifiers, opt_outs)) left_alone.insert(name);
  }
  const auto add = [&](const std::set<std::string>& spellings, const char* specifier) {
    const std::set<std::string> present = symbol_table.add_expanding_macros(spellings);
    for (const auto& [name, definition] : symbol_table.definitions) {
      if (definition.is_macro() || left_alone.contains(name) || contains_any_name(definition.specifiers, present))
        continue;
      insertions[definition.specifiers.front().begin] += specifier;
    }
  };
  add({"static"}, "static ");
  add({"inline", "__inline", "__inline__"}, "inline ");
  add({"always_inline", "__always_inline__"}, "__attribute__((always_inline)) ");
}

// For each token, the index after the statement that starts there, with its `else` branches.
std::vector<std::size_t> find_statement_ends(const Definition& definition) {
  const Tokens& body = definition.body;
  std::vector<std::size_t> ends(body.size() + 1, body.size());
  for (std::size_t i = body.size(); i-- > 0;) {
    const std::size_t after = definition.body_ends[i];
    const bool finishes = body[i].is_any("; { }") && !token_at(body, after).is_any("else ; ,");
    ends[i] = finishes ? after : ends[after];
  }
  return ends;
}

// For each index, the first one from there on whose token is among `words`.
std::vector<std::size_t> find_next_occurrences(const Tokens& body, const std::set<std::string>& words) {
  std::vector<std::size_t> next(body.size() + 1, body.size());
  for (std::size_t i = body.size(); i-- > 0;) next[i] = words.contains(body[i].text) ? i : next[i + 1];
  return next;
}

class Unroller {
 public:
  Unroller(const TokenizedText& tokens, const SymbolTable& symbol_table, const DeclaredNames& names) {
    std::set<std::string> bounds{"DIMS", "RADIUS"};
    std::set<std::string> indexed{"at", "along", "laplacian", "unit_laplacian", "HERE", "next", "ddt"};
    for (const auto& [name, declaration] : names) {
      if (declaration->kind == Declaration::Kind::mask) bounds.insert(name);
      if (declaration->kind == Declaration::Kind::vector) indexed.insert(declaration->name);
    }
    bounds_ = symbol_table.add_expanding_macros(bounds);
    indexed_ = symbol_table.add_expanding_macros(indexed);
    annotation_words_ = symbol_table.add_expanding_macros({"_Pragma", "opencl_unroll_hint"});
    for (const PreprocessorLine& line : tokens.preprocessor) {
      if (line.keyword().text == "pragma" && line.operand().is_any("unroll nounroll clang")) {
        after_pragma_.insert(token_at(tokens.code, line.position).begin);
      }
    }
  }

  void add_to(const Definition& definition, Insertions& insertions) const {
    const Tokens& body = definition.body;
    const std::vector<std::size_t> ends = find_statement_ends(definition);
    const std::vector<std::size_t> next_bound = find_next_occurrences(body, bounds_);
    const std::vector<std::size_t> next_indexed = find_next_occurrences(body, indexed_);
    bool annotated = false;  // by the tokens since the last statement or loop
    for (std::size_t i = 0; i + 1 < body.size(); ++i) {
      if (body[i].text == "for" && !annotated && !after_pragma_.contains(body[i].begin)) {
        const bool should_unroll = next_bound[i] < definition.body_ends[i + 1] || next_indexed[i] < ends[i];
        if (should_unroll) insertions[body[i].begin] += "_Pragma(\"unroll\") ";
      }
      annotated = annotation_words_.contains(body[i].text) || (annotated && !body[i].is_any("; { } for"));
    }
  }

 private:
  std::set<std::string> bounds_;   // in a loop's header
  std::set<std::string> indexed_;  // anywhere in a loop
  std::set<std::string> annotation_words_;
  std::set<std::size_t> after_pragma_;
};

}  // namespace

std::string add_annotations(const std::string& text, const TokenizedText& tokens, const SymbolTable& symbol_table,
                            const DeclaredNames& names, const std::set<std::size_t>& index_limiters) {
  Insertions insertions;
  for (const auto& [offset, name] : find_uninitialized_reals(tokens, symbol_table)) {
    insertions[offset] += " HC_FILL_WITH_NAN(" + name + "); ";
  }
  for (const std::size_t offset : index_limiters) {
    const std::size_t length = text[offset] == 'c' ? 5 : 3;  // A token that ## made is not in `text`.
    if (is_listed(text.substr(offset, length), "min max clamp")) insertions[offset] += "hc_index_";
  }
  add_inlining(symbol_table, insertions);
  const Unroller unroller(tokens, symbol_table, names);
  for (const auto& [name, definition] : symbol_table.definitions) unroller.add_to(definition, insertions);

  std::string code;
  std::size_t copied = 0;
  for (const auto& [offset, annotation] : insertions) {
    code.append(text, copied, offset - copied).append(annotation);
    copied = offset;
  }
  return code.append(text, copied);
}

}  // namespace halocline
