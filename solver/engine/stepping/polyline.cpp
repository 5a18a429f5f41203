#include "engine/stepping/polyline.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace halocline {
namespace {

// Samples at the golden sections of a part cannot stay in phase with a periodic function.
constexpr std::array sample_fractions{0.0, 0.3819660112501051, 0.6180339887498949, 1.0};

constexpr double min_relative_deviation = 1e-3;
constexpr double max_part_error = 3e-5;  // relative to the deviation scale of the whole span
constexpr double min_relative_width = 1e-14;
// Interval arithmetic overestimates a smooth formula's range in proportion to the part's width. At full weight, that
// would demand many more parts than the curvature does.
constexpr double unsampled_range_weight = 0.02;

struct Part {
  std::array<Knot, sample_fractions.size()> knots;
  double unsampled_range = 0;  // by which the formula's bounds exceed the range of the samples
  double error = 0;            // estimated area between the formula and the part's chord
};

Part sample_part(const Formula& formula, const Formula::Site& site, const Knot& first, const Knot& last) {
  Part part{{first, first, last, last}};
  double chord_distance = 0;
  for (std::size_t n = 1; n + 1 < part.knots.size(); ++n) {
    const double time = std::lerp(first.time, last.time, sample_fractions[n]);
    part.knots[n] = {time, evaluate_finite(formula, time, site)};
    chord_distance = std::max(chord_distance,
                              std::abs(part.knots[n].value - std::lerp(first.value, last.value, sample_fractions[n])));
  }
  Formula::Domain domain{.time = {first.time, last.time}, .cell_number = site.cell_number};
  for (int axis = 0; axis < 3; ++axis) domain.position[axis] = {site.position[axis], site.position[axis]};
  const auto [lowest, highest] = std::ranges::minmax(part.knots, {}, &Knot::value);
  part.unsampled_range = std::fmax(0, formula.bound(domain).range.get_width() - (highest.value - lowest.value));

  const double width = last.time - first.time;
  const bool is_divisible = width > min_relative_width * last.time;
  part.error = is_divisible ? width * (chord_distance + unsampled_range_weight * part.unsampled_range) : 0;
  return part;
}

Polyline join_parts(const std::vector<Part>& parts) {
  Polyline knots{parts.front().knots.front()};
  for (const Part& part : parts) knots.insert(knots.end(), part.knots.begin() + 1, part.knots.end());
  return knots;
}

}  // namespace

void PolylineNorms::add_segment(const Knot& from, const Knot& to) {
  const double width = to.time - from.time;
  duration += width;
  integral += width * (from.value + to.value) / 2;
  magnitude += width * (std::abs(from.value) + std::abs(to.value)) / 2;
  deviation += width * (std::abs(from.value - baseline) + std::abs(to.value - baseline)) / 2;
  total_variation += std::abs(to.value - from.value);
}

double PolylineNorms::get_deviation_scale() const { return std::max(deviation, min_relative_deviation * magnitude); }

PolylineNorms measure_polyline(std::span<const Knot> knots) {
  std::vector<std::pair<double, double>> widths_by_value;
  for (std::size_t n = 1; n < knots.size(); ++n) {
    widths_by_value.emplace_back(std::midpoint(knots[n - 1].value, knots[n].value), knots[n].time - knots[n - 1].time);
  }
  std::ranges::sort(widths_by_value);
  PolylineNorms norms;
  double remaining = (knots.back().time - knots.front().time) / 2;
  for (const auto& [value, width] : widths_by_value) {
    norms.baseline = value;
    remaining -= width;
    if (remaining <= 0) break;
  }
  for (std::size_t n = 1; n < knots.size(); ++n) norms.add_segment(knots[n - 1], knots[n]);
  return norms;
}

double evaluate_finite(const Formula& formula, double time, const Formula::Site& site) {
  const double value = formula.evaluate(time, site);
  return std::isfinite(value) ? value : 0;
}

std::optional<Polyline> approximate_formula(const Formula& formula, const Formula::Site& site, Interval span,
                                            std::size_t max_part_count) {
  const auto sample = [&](double time) { return Knot{time, evaluate_finite(formula, time, site)}; };
  std::vector<Part> parts{sample_part(formula, site, sample(span.low), sample(span.high))};
  const double first_unsampled_range = parts[0].unsampled_range;
  while (true) {
    Polyline knots = join_parts(parts);
    const PolylineNorms norms = measure_polyline(knots);
    if (parts.size() > max_part_count) {
      // An identity such as sin(t) - sin(t) never converges. Unlike a hidden pulse, its excess shrinks with the parts.
      const bool is_constant =
          norms.deviation <= 1e-12 * norms.magnitude &&
          std::ranges::max(parts, {}, &Part::unsampled_range).unsampled_range < 0.1 * first_unsampled_range;
      return is_constant ? std::optional(std::move(knots)) : std::nullopt;
    }

    const double max_error = max_part_error * norms.get_deviation_scale();
    std::vector<Part> refined;
    for (const Part& part : parts) {
      if (part.error > max_error) {
        refined.push_back(sample_part(formula, site, part.knots.front(), part.knots[1]));
        refined.push_back(sample_part(formula, site, part.knots[1], part.knots.back()));
      } else {
        refined.push_back(part);
      }
    }
    if (refined.size() == parts.size()) return knots;
    parts = std::move(refined);
  }
}

Polyline approximate_signal(const Signal& signal, Interval span) {
  Polyline knots{{span.low, signal.at(span.low)}};
  const auto add_knot = [&](double time, double value) {
    if (span.low < time && time < span.high) knots.push_back({time, value});
  };
  constexpr double jump_width = 1e-13;
  add_knot(signal.times.front() * (1 - jump_width), 0);
  for (std::size_t row = 0; row < signal.times.size(); ++row) add_knot(signal.times[row], signal.values[row]);
  add_knot(signal.times.back() * (1 + jump_width) + 1e-300, 0);
  knots.push_back({span.high, signal.at(span.high)});
  return knots;
}

}  // namespace halocline
