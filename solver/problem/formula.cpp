#include "problem/formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "problem/formula_bounds.hpp"
#include "problem/formula_functions.hpp"
#include "problem/formula_node.hpp"

namespace halocline {
namespace {

using Node = Formula::Node;

constexpr double random_mean = 0.5;

bool is_random(const Node& node) { return node.function != nullptr && node.function->host == nullptr; }

// Evaluates the postfix `nodes` on a stack: `leaf` gives the Value of an operand, and `combine` that of a call.
template <typename Value, typename Leaf, typename Combine>
Value reduce(const std::vector<Node>& nodes, Leaf leaf, Combine combine) {
  boost::container::small_vector<Value, 16> stack;
  for (const Node& node : nodes) {
    if (node.kind != Node::Kind::call) {
      stack.push_back(leaf(node));
      continue;
    }
    std::array<Value, 3> arguments{};
    std::ranges::move(std::span(stack.data(), stack.size()).last(node.function->arity), arguments.begin());
    stack.resize(stack.size() - node.function->arity);
    stack.push_back(combine(node, arguments));
  }
  return stack.back();
}

}  // namespace

Formula::Formula(double constant) : nodes_(std::make_shared<std::vector<Node>>(1, Node{.value = constant})) {}

Formula::Formula(std::vector<Node> nodes) : nodes_(std::make_shared<std::vector<Node>>(std::move(nodes))) {}

bool Formula::uses_space() const {
  return uses_random() ||
         std::ranges::any_of(*nodes_, [](const Node& n) { return n.variable != 0 && n.variable != 't'; });
}

bool Formula::uses_time() const { return nodes_->back().uses_time; }

bool Formula::uses_random() const { return std::ranges::any_of(*nodes_, is_random); }

int Formula::count_time_occurrences() const {
  return static_cast<int>(std::ranges::count(*nodes_, 't', &Node::variable));
}

bool Formula::uses_time_noise() const {
  return std::ranges::any_of(*nodes_, [](const Node& node) { return is_random(node) && node.uses_time; });
}

bool Formula::is_finite() const {
  return std::ranges::all_of(*nodes_, [](const Node& n) { return std::isfinite(n.value); });
}

bool Formula::is_portable() const {
  return std::ranges::all_of(*nodes_, [](const Node& n) { return n.function == nullptr || n.function->portable; });
}

double Formula::evaluate(double time) const {
  if (uses_space()) throw std::logic_error("a formula of space needs a site to be evaluated at");
  return evaluate(time, Site{});
}

double Formula::evaluate(double time, const Site& site) const {
  const auto leaf = [&](const Node& node) {
    if (node.kind != Node::Kind::variable) return node.value;
    return node.variable == 't' ? time : site.position[node.variable - 'x'];
  };
  const auto combine = [&](const Node& node, const Arguments& arguments) {
    if (!is_random(node)) return node.function->host(arguments);
    return node.uses_time ? random_mean : evaluate_random(arguments[0], site.cell_number);
  };
  return reduce<double>(*nodes_, leaf, combine);
}

FormulaBounds Formula::bound(const Domain& domain) const {
  int time_occurrence = 0;
  const auto leaf = [&](const Node& node) -> FormulaBounds {
    if (node.kind != Node::Kind::variable) return {{node.value, node.value}};
    if (node.variable != 't') return {domain.position[node.variable - 'x']};
    return {domain.time, time_occurrence++ == domain.time_occurrence ? domain.time.get_width() : 0};
  };
  const auto combine = [&](const Node& node, const std::array<FormulaBounds, 3>& arguments) -> FormulaBounds {
    if (!is_random(node)) return bound_call(*node.function, arguments);
    if (node.uses_time) return {{random_mean, random_mean}};
    if (!domain.cell_number) return {{0, 1}};
    const double value = evaluate_random(arguments[0].range.low, *domain.cell_number);
    return {{value, value}};
  };
  return reduce<FormulaBounds>(*nodes_, leaf, combine);
}

std::string Formula::to_opencl(std::vector<double>& numbers) const {
  struct Code {
    std::string text;
    const Function* outermost = nullptr;
  };
  const auto leaf = [&](const Node& node) -> Code {
    if (node.kind == Node::Kind::variable) return {{node.variable}};
    if (node.kind == Node::Kind::exponent) return {std::to_string(static_cast<int>(node.value))};
    numbers.push_back(node.value);
    return {fmt::format("numbers[{}]", numbers.size() - 1)};
  };
  const auto combine = [](const Node& node, const std::array<Code, 3>& arguments) -> Code {
    const Function& function = *node.function;
    std::string_view first = arguments[0].text;
    if (continues_chain(arguments[0].outermost, function)) first = first.substr(1, first.size() - 2);
    return {fmt::format(fmt::runtime(function.opencl), first, arguments[1].text, arguments[2].text), &function};
  };
  return reduce<Code>(*nodes_, leaf, combine).text;
}

}  // namespace halocline
