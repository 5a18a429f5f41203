#include "problem/formula_bounds.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cmath>
#include <numbers>

namespace halocline {
namespace {

using enum Function::Extrema;
using std::numbers::pi;
using Operands = std::array<FormulaBounds, 3>;
using Candidates = boost::container::static_vector<double, 10>;

constexpr double gamma_minimum = 1.4616321449683623;

double get_magnitude(const Interval& range) { return std::max(std::abs(range.low), std::abs(range.high)); }

// The first value of phase + k * pi that is at least `low`.
double find_half_period(double low, double phase) { return phase + pi * std::ceil((low - phase) / pi); }

// The ends of `range`, and the points at which most functions turn, jump or leave their domain.
Candidates list_common_candidates(const Interval& range) {
  Candidates candidates{range.low};
  if (!(range.low < range.high)) return candidates;
  candidates.push_back(range.high);
  if (range.low < 0 && range.high >= 0) candidates.push_back(-0.0);
  for (const double point : {-1.0, 0.0, 1.0}) {
    if (range.low < point && point < range.high) candidates.push_back(point);
  }
  return candidates;
}

// The further values of the first operand at which `function` has an extremum.
Candidates list_special_candidates(const Function& function, const Operands& operands) {
  const Interval& second = operands[1].range;
  if (function.extrema == sine || function.extrema == cosine) {
    const double first = find_half_period(operands[0].range.low, function.extrema == sine ? pi / 2 : 0);
    return {first, first + pi};
  }
  if (function.extrema == ricker) {
    const double trough = std::sqrt(1.5) / pi;
    return {-trough / second.low, trough / second.low, -trough / second.high, trough / second.high};
  }
  return function.extrema == gamma ? Candidates{gamma_minimum} : Candidates{};
}

Interval evaluate_candidates(const Function& function, const Operands& operands) {
  std::array<Candidates, 3> candidates;
  for (std::size_t n = 0; n < candidates.size(); ++n) candidates[n] = list_common_candidates(operands[n].range);
  for (const double point : list_special_candidates(function, operands)) {
    if (operands[0].range.contains(point)) candidates[0].push_back(point);
  }
  Interval range{NAN, NAN};
  for (const double first : candidates[0]) {
    for (const double second : candidates[1]) {
      for (const double third : candidates[2]) {
        const double value = function.host({first, second, third});
        range = {std::fmin(range.low, value), std::fmax(range.high, value)};
      }
    }
  }
  return range;
}

Interval bound_range(const Function& function, const Operands& operands) {
  const Interval& first = operands[0].range;
  const Interval& second = operands[1].range;
  if (first.get_width() == 0 && second.get_width() == 0) return evaluate_candidates(function, operands);

  if (function.extrema == equality && first.low <= second.high && second.low <= first.high) return {0, 1};
  if ((function.extrema == tangent && find_half_period(first.low, pi / 2) <= first.high) ||
      (function.extrema == gamma && std::ceil(first.low) <= std::min(first.high, 0.0))) {
    return {-INFINITY, INFINITY};
  }
  if (function.extrema == remainder) {
    const auto [smallest, largest] = std::minmax(
        {first.low / second.low, first.low / second.high, first.high / second.low, first.high / second.high});
    const bool is_negative = function.name == "mod" ? second.low < 0 : first.low < 0;
    const bool is_positive = function.name == "mod" ? second.high > 0 : first.high > 0;
    const double period = get_magnitude(second);
    if (std::floor(smallest) != std::floor(largest)) return {is_negative ? -period : 0, is_positive ? period : 0};
  }
  return evaluate_candidates(function, operands);
}

// Sums, products and selections separate the variation in time from that in space. Other functions cannot.
double bound_time_variation(const Function& function, const Operands& operands) {
  const auto& [first, second, third] = operands;
  if (first.time_variation + second.time_variation + third.time_variation == 0) return 0;
  if (function.name == "+" || function.name == "-") return first.time_variation + second.time_variation;
  if (function.name == "*") {
    return first.time_variation * get_magnitude(second.range) + second.time_variation * get_magnitude(first.range);
  }
  if (function.name == "?" && first.time_variation == 0) {
    return std::max(first.range != Interval{} ? second.time_variation : 0,
                    first.range.contains(0) ? third.time_variation : 0);
  }
  return INFINITY;
}

}  // namespace

FormulaBounds bound_call(const Function& function, const std::array<FormulaBounds, 3>& arguments) {
  const Interval range = bound_range(function, arguments);
  return {range, std::fmin(bound_time_variation(function, arguments), range.get_width())};
}

}  // namespace halocline
