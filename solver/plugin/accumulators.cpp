// Builds a flow-insensitive dependency graph: whatever a statement assigns depends on every name in the statement, and
// on the conditions around it. A node is a declared name, or FUNCTION:NAME for a local variable.
#include "plugin/accumulators.hpp"

#include <algorithm>

namespace halocline {
namespace {

using Nodes = std::set<std::string>;

constexpr int max_nesting_depth = 256;
constexpr std::string_view assignment_operators = "= += -= *= /= ++ --";

struct DependencyGraph {
  std::map<std::string, Nodes> inputs;
  Nodes roots;  // fields that are read at an offset
  bool is_complete = true;
};

// What a call returns or writes through pointers, and what decides whether it happens and with which arguments.
std::string get_result_node(const std::string& function) { return function + ":<result>"; }
std::string get_call_node(const std::string& function) { return function + ":<call>"; }

// Whether the token is unary, or for `*` part of a declarator at the start of a statement.
bool is_pointer_operator(const Tokens& tokens, std::size_t index) {
  const Token& previous = token_at(tokens, index - 1);
  if (tokens[index].text == "&") return previous.kind == Token::Kind::symbol && previous.text != "]";
  if (tokens[index].text != "*") return false;
  if (previous.kind == Token::Kind::symbol) return !previous.is_any(") ]");
  while (token_at(tokens, index - 1).is_name() && !token_at(tokens, index - 1).is_any("return else")) --index;
  return previous.is_any("real float double int const") || token_at(tokens, index - 1).is_any("; { }");
}

class FunctionAnalyzer {
 public:
  FunctionAnalyzer(const Definition& function, const SymbolTable& symbol_table, const DeclaredNames& names,
                   DependencyGraph& graph)
      : function_(function), body_(function.body), symbol_table_(symbol_table), names_(names), graph_(graph) {}

  // Returns the functions that it calls.
  Nodes add_dependencies() {
    for (std::size_t i = 0; i < body_.size(); ++i) {
      if (get_token(i + 1).text == "[") arrays_.insert(body_[i].text);
      if (is_pointer_operator(body_, i))
        pointers_.insert(get_token(i + (get_token(i + 1).text == "const" ? 2 : 1)).text);
    }
    if (has_pointer_parameter(function_)) {
      for (const Token& token : function_.parameters) {
        if (token.is_name()) graph_.inputs[get_result_node(function_.name.text)].insert(get_node(token));
      }
    }
    add_statement(0, jump_node_, 0);
    return callees_;
  }

 private:
  static bool has_pointer_parameter(const Definition& function) {
    return contains_any_name(function.parameters, {"*", "["});
  }

  [[nodiscard]] const Token& get_token(std::size_t index) const { return token_at(body_, index); }
  [[nodiscard]] std::size_t get_group_end(std::size_t index) const {
    return index < body_.size() ? function_.body_ends[index] : index + 1;
  }
  [[nodiscard]] std::string get_node(const Token& name) const {
    const auto declared = names_.find(name.text);
    return has_cell_ && declared != names_.end() ? declared->second->name : function_.name.text + ":" + name.text;
  }
  [[nodiscard]] std::string make_node(std::size_t index, const char* role) const {
    return function_.name.text + ":<" + role + std::to_string(index) + ">";
  }

  // The field in `next(...)`, `at(...)` or another form at `index`.
  std::string get_field_argument(std::size_t index) {
    const auto declared = names_.find(get_token(index + 2).text);
    if (declared != names_.end()) return declared->second->name;
    graph_.is_complete = false;
    return "";
  }

  // Whether an expression can assign variables other than the one that it starts with.
  [[nodiscard]] bool has_indirect_assignment(std::size_t begin, std::size_t end, std::size_t assignment) const {
    for (std::size_t i = begin; i < end; ++i) {
      const Token& token = body_[i];
      if (token.is_any(assignment_operators) && i != assignment) return true;
      if (pointers_.contains(token.text) || is_pointer_operator(body_, i)) return true;
      if (token.is_name() && arrays_.contains(token.text) && get_token(i + 1).text != "[") return true;
      const std::vector<const Definition*> callees = symbol_table_.find_definitions(token.text);
      if (std::ranges::any_of(callees, [](const Definition* callee) { return has_pointer_parameter(*callee); })) {
        return true;
      }
    }
    return false;
  }

  // Adds tokens [begin, end) as `node`, which the variables that they assign depend on.
  void add_expression(std::size_t begin, std::size_t end, const std::string& node, const std::string& condition) {
    end = std::min(end, body_.size());
    std::size_t assignment = begin;
    while (assignment < end && !body_[assignment].is_any("= += -= *= /=")) assignment = get_group_end(assignment);
    const bool is_indirect = has_indirect_assignment(begin, end, assignment);

    Nodes& inputs = graph_.inputs[node];
    inputs.insert(condition);
    std::size_t subscript_end = begin;
    for (std::size_t i = begin; i < end; ++i) {
      const Token& token = body_[i];
      if (token.text == "[") subscript_end = std::max(subscript_end, get_group_end(i));
      if (token.is_any("return break continue goto") && i > begin) graph_.inputs[jump_node_].insert(node);
      if (!token.is_name() || get_token(i - 1).is_any(". ->") || get_token(i + 1).is_name()) continue;
      if (get_token(i + 1).text == "(") {
        add_call(i, node);
        continue;
      }
      inputs.insert(get_node(token));
      const bool is_target = assignment < end && i < assignment && i >= subscript_end;
      const bool is_constant =
          token.is_any("real int HERE DIMS RADIUS") ||
          (has_cell_ && (token.is_any("x y z t dt dx dy dz stage") || names_.contains(token.text)));
      const bool is_modified = get_token(i + 1).is_any(assignment_operators) || get_token(i - 1).is_any("& ++ --");
      if (is_target || (is_indirect && (!is_constant || is_modified))) graph_.inputs[get_node(token)].insert(node);
    }
  }

  void add_call(std::size_t index, const std::string& node) {
    const Token& callee = body_[index];
    if (callee.is_any(neighbour_readers)) graph_.roots.insert(get_field_argument(index));
    if (callee.is_any("next ddt")) {
      graph_.inputs[get_field_argument(index)].insert({node, get_call_node(function_.name.text)});
    }
    if (symbol_table_.find_definitions(callee.text).empty()) return;
    callees_.insert(callee.text);
    graph_.inputs[node].insert(get_result_node(callee.text));
    graph_.inputs[get_call_node(callee.text)].insert({node, get_call_node(function_.name.text)});
  }

  // Returns the index after the statement that starts at `begin`.
  std::size_t add_statement(std::size_t begin, const std::string& condition, int depth) {
    const Token& first = get_token(begin);
    if (depth > max_nesting_depth) graph_.is_complete = false;
    if (!graph_.is_complete || begin >= body_.size()) return body_.size();
    if (first.text == "{") {
      for (std::size_t i = begin + 1; i + 1 < get_group_end(begin);) i = add_statement(i, condition, depth + 1);
      return get_group_end(begin);
    }
    const std::string node = make_node(begin, "statement ");
    if (first.is_any("if for while switch")) {
      const std::size_t header_end = get_group_end(begin + 1);
      add_expression(begin + 2, header_end - 1, node, condition);
      const std::size_t end = add_statement(header_end, node, depth + 1);
      return first.text == "if" && get_token(end).text == "else" ? add_statement(end + 1, node, depth + 1) : end;
    }
    if (first.text == "do") {
      const std::size_t end = add_statement(begin + 1, node, depth + 1);
      graph_.inputs[node].insert({condition, make_node(end, "statement ")});
      return add_statement(end, condition, depth + 1);
    }
    if (first.is_any("case default") || (first.is_name() && get_token(begin + 1).text == ":")) {
      while (begin < body_.size() && body_[begin].text != ":") ++begin;
      return add_statement(begin + 1, condition, depth + 1);
    }
    return add_simple_statement(begin, condition);
  }

  // Each declarator, or operand of a comma, is an expression of its own.
  std::size_t add_simple_statement(std::size_t begin, const std::string& condition) {
    const Token& first = body_[begin];
    if (first.is_any("return break continue goto")) graph_.inputs[jump_node_].insert(condition);
    for (std::size_t end = begin;; begin = ++end) {
      while (end < body_.size() && !body_[end].is_any(", ; }")) end = get_group_end(end);
      const std::string node = make_node(begin, "expression ");
      add_expression(begin, end, node, condition);
      if (first.text == "return") graph_.inputs[get_result_node(function_.name.text)].insert(node);
      if (get_token(end).text != ",") return end + 1;
    }
  }

  const Definition& function_;
  const Tokens& body_;
  const SymbolTable& symbol_table_;
  const DeclaredNames& names_;
  DependencyGraph& graph_;
  bool has_cell_ = contains_any_name(function_.parameters, {"CELL"});
  std::string jump_node_ = function_.name.text + ":<jump>";  // a conditional jump affects every statement
  Nodes arrays_;
  Nodes pointers_;
  Nodes callees_;
};

// With all branches of an #if in sequence, `if (...)` would seem to control only the first of them.
bool has_conditional_substatement(const TokenizedText& text) {
  return std::ranges::any_of(text.preprocessor, [&](const PreprocessorLine& line) {
    if (!line.opens_conditional() || !token_at(text.code, line.position - 1).is_any(") else do")) return false;
    std::size_t index = line.position - 1;
    for (int depth = 0; index > 0; --index) {
      depth += static_cast<int>(text.code[index].text == ")") - static_cast<int>(text.code[index].text == "(");
      if (depth == 0) break;
    }
    return text.code[index].text != "(" || token_at(text.code, index - 1).is_any("if for while");
  });
}

void add_variant(const Tokens& variant, const DeclaredNames& names, const Plugin& plugin, DependencyGraph& graph) {
  TokenizedText text;
  text.code = variant;
  const SymbolTable symbol_table = build_symbol_table(text, plugin.lines);
  std::vector<std::string> pending;
  for (const Hook& hook : plugin_hooks) {
    const bool advances_fields = hook.phase == HookPhase::stepping && !hook.assigns_with.empty();
    if (advances_fields && plugin.*hook.usage) pending.emplace_back(hook.name);
  }
  for (Nodes visited; !pending.empty();) {
    const std::string name = pending.back();
    pending.pop_back();
    if (!visited.insert(name).second) continue;
    if (symbol_table.find_definitions(name).empty()) graph.is_complete = false;
    for (const Definition* function : symbol_table.find_definitions(name)) {
      const Nodes callees = FunctionAnalyzer(*function, symbol_table, names, graph).add_dependencies();
      pending.insert(pending.end(), callees.begin(), callees.end());
    }
  }
}

}  // namespace

std::set<std::string> find_accumulators(const TokenizedText& text, const ExpandedCode& code, const DeclaredNames& names,
                                        const Plugin& plugin) {
  if (!code.is_complete || has_conditional_substatement(text)) return {};
  DependencyGraph graph;
  try {
    for (const Tokens& variant : code.variants) add_variant(variant, names, plugin, graph);
  } catch (const InputError&) {
    return {};  // The compiler reports brackets that macros leave unbalanced.
  }
  if (!graph.is_complete) return {};
  if (plugin.history) graph.roots.insert({plugin.history->field, plugin.history->store});

  Nodes influential = graph.roots;
  for (std::vector<std::string> pending(influential.begin(), influential.end()); !pending.empty();) {
    const Nodes& inputs = graph.inputs[pending.back()];
    pending.pop_back();
    for (const std::string& input : inputs) {
      if (influential.insert(input).second) pending.push_back(input);
    }
  }
  Nodes accumulators;
  for (const Declaration& declaration : plugin.declarations) {
    if (is_stored(declaration.kind) && !influential.contains(declaration.name)) accumulators.insert(declaration.name);
  }
  return accumulators;
}

}  // namespace halocline
