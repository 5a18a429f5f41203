#include "config/formula_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>
#include <utility>

#include "common/characters.hpp"
#include "common/text.hpp"
#include "config/formula_grammar.hpp"
#include "problem/formula_node.hpp"
#include "problem/limits.hpp"

namespace halocline {
namespace {

using Node = Formula::Node;

constexpr double max_multiplied_power = 16;

const Function* find_function(std::string_view name, std::size_t arity) {
  const auto all = formula_functions();
  const auto found = std::ranges::find_if(all, [&](const Function& f) { return f.name == name && f.arity == arity; });
  return found == all.end() ? nullptr : &*found;
}

// Converts tokens to nodes: resolves names in the scope and folds constant subexpressions.
class Binder {
 public:
  Binder(const FormulaScope& scope, const Location& where) : scope_(scope), where_(where) {}

  std::vector<Node> bind(const std::vector<FormulaToken>& tokens) {
    for (const FormulaToken& token : tokens) {
      if (token.kind == FormulaToken::Kind::call) {
        bind_call(lower_case(token.text), token.arguments);
      } else {
        push(token.kind == FormulaToken::Kind::number ? make_number_node(token.text) : resolve_name(token.text));
      }
    }
    return std::move(nodes_);
  }

 private:
  void push(const Node& node) {
    nodes_.push_back(node);
    operands_.push_back(node);
  }

  [[nodiscard]] Node make_number_node(std::string_view text) const {
    Node node{.literal = true};
    if (std::from_chars(text.data(), text.data() + text.size(), node.value).ec != std::errc()) {
      throw InputError(where_, fmt::format("{} is beyond the range of a double; rescale the problem", excerpt(text)));
    }
    return node;
  }

  [[nodiscard]] Node resolve_name(const std::string& text) const {
    if (const auto found = scope_.constants.find(text); found != scope_.constants.end())
      return {.value = found->second};
    if (scope_.varying.contains(text)) {
      throw InputError(
          where_,
          fmt::format(
              "parameter '{}' varies, and a formula can use only constant parameters; write its formula out here",
              text));
    }
    if (text == "x" || text == "y" || text == "z" || text == "t") {
      require(text == "t" ? scope_.time : scope_.space, text);
      return {.kind = Node::Kind::variable, .variable = text[0], .uses_time = text == "t"};
    }
    if (lower_case(text) == "pi") return {.value = std::numbers::pi, .literal = true};
    if (lower_case(text) == "inf") return {.value = std::numeric_limits<double>::infinity(), .literal = true};

    std::vector<std::string> known{"pi"};
    if (scope_.space) known.insert(known.end(), {"x", "y", "z"});
    if (scope_.time) known.emplace_back("t");
    for (const auto& constant : scope_.constants) known.push_back(constant.first);
    throw InputError(where_, fmt::format("unknown name {} in the formula; {}", excerpt(text), suggest(text, known)));
  }

  void require(bool allowed, std::string_view what) const {
    if (allowed) return;
    const char* expected = scope_.space ? "a formula of x, y and z" : scope_.time ? "a formula of t" : "a constant";
    throw InputError(where_, fmt::format("'{}' cannot be used here; write {}", what, expected));
  }

  void bind_call(const std::string& name, std::size_t count) {
    if (name == "min" || name == "max") {
      for (; count > 2; --count) apply(*find_function(name, 2));
    }
    const Function* function = find_function(name, count);
    if (function == nullptr) reject_call(name, count);
    if (function->host == nullptr) {
      require(scope_.space, name);
      nodes_.back().value = narrow_seed(nodes_.back().value);
    }
    apply(name == "^" || name == "pow" ? select_power_function(*function) : *function);
  }

  // Replaces pow() where the exponent, as written, allows arithmetic that rounds alike on every vendor.
  const Function& select_power_function(const Function& power) {
    const Node exponent = operands_.back();
    if (!exponent.literal || operands_[operands_.size() - 2].kind == Node::Kind::number) return power;
    if (exponent.value == 0.5) {
      nodes_.pop_back();
      operands_.pop_back();
      return *find_function("sqrt", 1);
    }
    if (exponent.value != std::trunc(exponent.value) || std::abs(exponent.value) > max_multiplied_power) return power;
    nodes_.back().kind = Node::Kind::exponent;
    return *find_function("^n", 2);
  }

  void apply(const Function& function) {
    const auto given = std::span(operands_).last(function.arity);
    Node result{.kind = Node::Kind::call, .function = &function};
    if (function.host != nullptr &&
        std::ranges::all_of(given, [](const Node& n) { return n.kind == Node::Kind::number; })) {
      Arguments arguments{};
      std::ranges::transform(given, arguments.begin(), &Node::value);
      result = {.value = function.host(arguments), .literal = std::ranges::all_of(given, &Node::literal)};
      nodes_.resize(nodes_.size() - function.arity);
    } else {
      if (continues_chain(given[0].function, function)) --given[0].nesting;
      result.uses_time = std::ranges::any_of(given, &Node::uses_time);
      result.nesting = 1 + std::ranges::max(given, {}, &Node::nesting).nesting;
      if (result.nesting > limits::formula_nesting) throw make_nesting_error(where_);
    }
    operands_.resize(operands_.size() - function.arity);
    push(result);
  }

  [[noreturn]] void reject_call(const std::string& name, std::size_t count) const {
    std::vector<std::string> known;
    for (const Function& function : formula_functions()) {
      if (function.name == name) {
        throw InputError(
            where_,
            fmt::format(
                "{}() takes {} argument{}, not {}; separate arguments with commas and write decimals with a point",
                name, function.arity, function.arity == 1 ? "" : "s", count));
      }
      if (is_letter(function.name[0])) known.emplace_back(function.name);
    }
    throw InputError(where_, fmt::format("unknown function {}; {}", excerpt(name), suggest(name, known)));
  }

  const FormulaScope& scope_;
  const Location& where_;
  std::vector<Node> nodes_;
  std::vector<Node> operands_;  // the root node of each operand not yet consumed by a call
};

}  // namespace

Formula parse_formula(std::string_view text, const FormulaScope& scope, const Location& where) {
  std::vector<Node> nodes = Binder(scope, where).bind(parse_postfix_tokens(text, where));
  if (std::ranges::any_of(nodes, [](const Node& node) { return std::isnan(node.value); })) {
    throw InputError(where, fmt::format("{} is not a number; look for 0/0, or a root or logarithm of a negative value",
                                        excerpt(text)));
  }
  return Formula(std::move(nodes));
}

}  // namespace halocline
