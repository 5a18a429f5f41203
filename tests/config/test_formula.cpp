// The formula language: its values on the host, its OpenCL, and what it rejects.
#include <cmath>
#include <numbers>

#include "config/formula_parser.hpp"
#include "expected_error.hpp"

namespace halocline {
namespace {

Formula parse(const std::string& text) {
  return parse_formula(text, {{{"k", 3}, {"T", 300}}, true, true, {"speed"}}, {"a.ini", 7});
}

TEST_CASE("a formula follows mathematical precedence and notation") {
  // clang-format off
  const std::vector<std::pair<const char*, double>> cases{
      {"1/2", 0.5}, {"1 - 2 - 3", -4}, {"8 / 4 / 2", 1}, {"1 + 2 * 3", 7}, {"(1 + 2) * 3", 9}, {"010", 10},
      {"-t^2", -4}, {"-2**2", -4}, {"2^3^2", 512}, {"2^-1", 0.5}, {"t^-2", 0.25}, {"(t + 7)^0.5", 3}, {"t^k", 8},
      {"1e3", 1000}, {"1E-3", 0.001}, {".5 + 5.", 5.5}, {"+1 - -1", 2}, {"\u22121\u00A0+ 3", 2},
      {"t < k", 1}, {"t >= k", 0}, {"t == 2 && k != 3", 0}, {"1 || 0 && 0", 1}, {"!t", 0}, {"(t<k) / ((t<k) + 1)", 0.5},
      {"t > 1 ? 10 : 20", 10}, {"t > 5 ? 1 : t > 3 ? 2 : 3", 3}, {"T - t", 298},
      {"PI", std::numbers::pi}, {"SQRT(16)", 4}, {"cos(0) + exp(0) + ln(1)", 2}, {"abs(-2.5)", 2.5},
      {"min(4, t, k)", 2}, {"max(4, t, k)", 4}, {"clamp(t, 0, 1)", 1}, {"sign(-t)", -1},
      {"mod(-1, k)", 2}, {"fmod(-1, k)", -1}, {"floor(-0.5)", -1}, {"ricker(t - 2, 25)", 1}};
  // clang-format on
  for (const auto& [text, expected] : cases) {
    const std::string formula = text;
    CHECK_MESSAGE(parse(formula).evaluate(2) == expected, formula);
  }
}

TEST_CASE("the Ricker wavelet has its zero and its trough where the formula puts them") {
  const double unit = 1 / (std::numbers::pi * 25);
  CHECK(std::abs(parse("ricker(t, 25)").evaluate(unit / std::sqrt(2))) < 1e-15);
  CHECK(parse("ricker(t, 25)").evaluate(unit * std::sqrt(1.5)) == doctest::Approx(-2 * std::exp(-1.5)).epsilon(1e-14));
}

TEST_CASE("a formula reports the variables that it depends on") {
  CHECK(parse("sin(k) * pi").is_constant());
  CHECK(parse("k - 3").is_zero());
  CHECK((parse("y").uses_space() && !parse("y").uses_time()));
  CHECK((parse("t").uses_time() && !parse("t").uses_space()));
  CHECK(parse("random(1)").uses_space());
  for (const char* text : {"x^2 + sqrt(y)", "x^0.5", "sin(k) * x", "random(4)"}) CHECK(parse(text).is_portable());
  for (const char* text : {"sin(x)", "x^1.5", "x^k"}) CHECK_FALSE(parse(text).is_portable());
}

TEST_CASE("numbers stay out of the OpenCL source") {
  std::vector<double> numbers{9};
  CHECK(parse("2 * k * x + T - t^2").to_opencl(numbers) == "((numbers[1] * x) + numbers[2] - hc_whole_power(t, 2))");
  CHECK(numbers == std::vector<double>{9, 6, 300});
}

TEST_CASE("seeds that round to the same float remain distinct") {
  std::vector<double> seeds;
  for (const char* text : {"random(20270104)", "random(20270105)"}) CHECK_FALSE(parse(text).to_opencl(seeds).empty());
  CHECK(static_cast<float>(seeds[0]) != static_cast<float>(seeds[1]));
}

TEST_CASE("a long sum does not count as nesting") { CHECK(parse("t" + repeated("+t", 2000)).evaluate(1) == 2001); }

TEST_CASE("a bad formula is rejected with its cause") {
  check_rejections({{"", "a.ini:7: a value is missing"},
                    {"1 +", "at its end; complete it"},
                    {"(1 + 2", "balance its brackets"},
                    {"0,5", "ambiguous"},
                    {"sin(0,5)", "takes 1 argument, not 2"},
                    {"min()", "takes 2 arguments, not 0"},
                    {"2x", "with * in products"},
                    {"5 m/s", "no units"},
                    {"0 < x < 1", "a < b && b < c"},
                    {"x = 1 ? 1 : 0", "compare with =="},
                    {"x % 2", "mod(a, b)"},
                    {"X", "did you mean 'x'?"},
                    {"sine(x)", "did you mean 'sin'?"},
                    {"2 * speed", "'speed' varies"},
                    {"2 * File(in/a.npy)", "file() cannot be used here"},
                    {"x; }", "cannot read the formula"},
                    {"sqrt(-1)", "not a number"},
                    {"1e999", "beyond the range"},
                    {repeated("(", 4000) + "x" + repeated(")", 4000), "nested deeper"},
                    {repeated("-", 4000) + "x", "nested deeper"},
                    {"x" + repeated("&&x", 200), "nested deeper"},
                    {"x" + repeated("+x", 6000), "longer than the limit"}},
                   parse);
  check_rejected("'t' cannot be used here; write a constant", [] { parse_formula("t", {}, {}); });
  check_rejected("write a formula of t", [] { parse_formula("random(1)", {{}, false, true}, {}); });
}

}  // namespace
}  // namespace halocline
