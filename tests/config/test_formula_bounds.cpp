// Interval arithmetic must enclose every value of a formula, or a pulse could be stepped over.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "config/formula_parser.hpp"

namespace halocline {
namespace {

Formula parse(const std::string& text) { return parse_formula(text, {{}, true, true}, {}); }

TEST_CASE("the bounds of a formula contain its samples") {
  std::vector<std::string> texts{"t^2",
                                 "t^-3",
                                 "2^t",
                                 "x^t",
                                 "1 / t",
                                 "t == x",
                                 "t != 0",
                                 "!t",
                                 "t && x",
                                 "t > x ? t : -x",
                                 "mod(t, x)",
                                 "fmod(t, x)",
                                 "atan2(t, x)",
                                 "hypot(t, x)",
                                 "ricker(t, 0.7)",
                                 "clamp(t, 0, x)",
                                 "fma(t, x, t)",
                                 "tgamma(abs(t))"};
  for (const char* name : {"sqrt", "log", "log1p", "sin", "cos", "tan", "asin", "acos", "cosh", "sech", "acosh",
                           "atanh", "erfc", "abs", "sign", "floor", "round"}) {
    texts.push_back(fmt::format("{}(t)", name));
  }
  std::mt19937 generator(1);
  const auto draw = [&](double low, double high) { return std::uniform_real_distribution(low, high)(generator); };
  for (const std::string& text : texts) {
    const Formula formula = parse(text);
    int outside_count = 0;
    for (int trial = 0; trial < 200; ++trial) {
      const double time = draw(-4, 4);
      const double position = draw(text == "x^t" ? 0 : -4, 4);
      const Formula::Domain domain{{{{position, position + draw(0, 2)}}}, {time, time + draw(0, 4)}};
      const Interval range = formula.bound(domain).range;
      for (int sample = 0; sample < 20; ++sample) {
        const double value =
            formula.evaluate(draw(time, domain.time.high), {{draw(position, domain.position[0].high)}});
        outside_count += !std::isnan(value) && !range.contains(value) ? 1 : 0;
      }
    }
    CHECK_MESSAGE(outside_count == 0, text);
  }
}

TEST_CASE("the variation in time leaves out the variation in space") {
  const Formula formula = parse("100 * x + (x > 2 ? 3 * t : 0) + x * sin(t)");
  CHECK(formula.bound({.position = {{{0, 1}}}, .time = {0, 1}}).time_variation == 0);
  CHECK(formula.bound({.position = {{{0, 4}}}, .time = {0, 1}}).time_variation == 3);
  CHECK(formula.bound({.position = {{{0, 4}}}, .time = {0, 1}, .time_occurrence = 1}).time_variation ==
        doctest::Approx(4 * std::sin(1)));
}

}  // namespace
}  // namespace halocline
