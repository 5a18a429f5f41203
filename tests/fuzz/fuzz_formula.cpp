// A formula that is accepted must evaluate, and become one OpenCL expression.
#include <algorithm>

#include "config/formula_parser.hpp"
#include "fuzz/target.hpp"

namespace halocline {

void fuzz(const std::string& input) {
  const Formula formula = parse_formula(input, {{{"k", 3}}, true, true, {"speed"}}, {});
  if (!formula.uses_space()) static_cast<void>(formula.evaluate(1));
  std::vector<double> numbers;
  const std::string code = formula.to_opencl(numbers);
  expect(std::ranges::count(code, '(') == std::ranges::count(code, ')'));
  expect(code.find_first_of(";{}#\"\\\n") == std::string::npos && !code.contains("/*"));
}

}  // namespace halocline
