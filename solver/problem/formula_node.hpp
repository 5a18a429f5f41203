// The nodes of a Formula, shared by the parser that creates them and the evaluators.
#pragma once

#include "problem/formula.hpp"
#include "problem/formula_functions.hpp"

namespace halocline {

struct Formula::Node {
  enum class Kind { number, exponent, variable, call };  // an exponent is a small integer that goes into the source
  Kind kind = Kind::number;
  double value = 0;
  bool literal = false;  // a number that no named constant went into
  char variable = 0;
  const Function* function = nullptr;
  int nesting = 0;
  bool uses_time = false;  // in this node or its operands
};

// Whether a call to `left` needs no parentheses as the first operand of `function`. This keeps the nesting depth of a
// long sum or product constant.
inline bool continues_chain(const Function* left, const Function& function) {
  const auto get_precedence = [](const Function* f) {
    if (f == nullptr || f->arity != 2) return 0;
    return f->name == "+" || f->name == "-" ? 1 : f->name == "*" || f->name == "/" ? 2 : 0;
  };
  return get_precedence(left) != 0 && get_precedence(left) == get_precedence(&function);
}

}  // namespace halocline
