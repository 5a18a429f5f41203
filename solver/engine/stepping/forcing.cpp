#include "engine/stepping/forcing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace halocline {
namespace {

// Each budget has three equal terms (see get_budget), so over a run the errors stay below three times these.
constexpr double quadrature_tolerance = 1e-3;
constexpr double chord_tolerance = 1e-2;  // a sine needs about 10 steps per period

// The quadrature error is relative to the net integral, unless cancellation makes that smaller than this fraction.
constexpr double min_net_fraction = 0.25;
constexpr double max_pulse_duty_cycle = 0.05;
constexpr double negligible_change = 1e-5;

constexpr std::size_t max_time_part_count = 2048;
constexpr std::size_t max_site_part_count = 256;  // smaller, since a moving feature needs a polyline for each site
constexpr std::size_t max_window_count = 1024;
constexpr int max_window_level = 44;

Interval get_value_range(const Polyline& knots) {
  const auto [lowest, highest] = std::ranges::minmax(knots, {}, &Knot::value);
  return {lowest.value, highest.value};
}

}  // namespace

Forcing::Forcing(std::string name, Location where, Function function, Quadrature quadrature,
                 std::optional<SiteSearch> search)
    : name_(std::move(name)),
      where_(std::move(where)),
      function_(function),
      quadrature_(std::move(quadrature)),
      search_(search) {}

bool Forcing::is_resolved(const StepBlock& block, double horizon) {
  const Interval span{block.start, block.get_time(block.count)};
  const std::optional<Formula::Site> site = find_site(span);
  if (!site) return true;
  const Window* window = find_window(*site, block.start, horizon);
  if (window == nullptr || (span.high > window->span.high && window->span.high < horizon)) return false;

  const BlockErrors errors = measure_errors(block, *site, *window);
  const PolylineNorms& total = window->norms;
  // A block may spend its own norm, and the window's norm in proportion to its duration and to its total variation.
  // The last term lets a short step cross a discontinuity.
  const double variation = errors.norms.total_variation;
  const double share = errors.norms.duration / total.duration +
                       (variation > 0 ? variation / std::max(variation, total.total_variation) : 0);
  const auto get_budget = [&](double block_norm, double window_norm) { return block_norm + share * window_norm; };

  const double deviation_budget = get_budget(errors.norms.deviation, total.get_deviation_scale());
  const double integral_budget =
      window->is_pulse ? deviation_budget : get_budget(errors.norms.magnitude, total.magnitude);
  const double net_fraction = std::fmax(std::abs(total.integral) / total.magnitude, min_net_fraction);
  return std::abs(errors.quadrature) <= quadrature_tolerance * net_fraction * integral_budget &&
         errors.chord <= chord_tolerance * deviation_budget;
}

bool Forcing::changes_during(Interval span) const {
  const auto* const* formula = std::get_if<const Formula*>(&function_);
  if (formula != nullptr && (*formula)->uses_time_noise()) return true;
  const std::optional<Formula::Site> site = find_site(span);
  if (!site) return false;
  const std::optional<Polyline> future = approximate(*site, span);
  if (!future) return true;
  const double change = get_value_range(*future).get_width();
  if (change == 0) return false;
  const Interval past = get_value_range(approximate(*site, {0, span.low}).value_or(*future));
  return change > negligible_change * std::max(std::abs(past.low), std::abs(past.high));
}

std::optional<Formula::Site> Forcing::find_site(Interval span) const {
  return search_ ? find_varying_site(*std::get<const Formula*>(function_), *search_, span) : Formula::Site{};
}

double Forcing::evaluate(double time, const Formula::Site& site) const {
  const auto* const* formula = std::get_if<const Formula*>(&function_);
  return formula != nullptr ? evaluate_finite(**formula, time, site) : std::get<const Signal*>(function_)->at(time);
}

std::optional<Polyline> Forcing::approximate(const Formula::Site& site, Interval span) const {
  const auto* const* formula = std::get_if<const Formula*>(&function_);
  if (formula == nullptr) return approximate_signal(*std::get<const Signal*>(function_), span);
  return approximate_formula(**formula, site, span, search_ ? max_site_part_count : max_time_part_count);
}

// Level 0 is the whole run, and each further level halves the span. Spans of one level overlap by half, so at least
// half of a window lies ahead of `time`.
const Forcing::Window* Forcing::find_window(const Formula::Site& site, double time, double horizon) {
  if (windows_.size() > max_window_count) windows_.clear();
  for (int level = 0; level <= max_window_level; ++level) {
    const double half = std::ldexp(horizon, -level - 1);
    const double start = std::min(std::floor(time / half) * half, horizon - 2 * half);
    const Interval span{start, start + 2 * half < horizon - half / 2 ? start + 2 * half : horizon};
    Window& window = windows_[{site.cell_number, level}];
    if (window.span != span) {
      window = {span, approximate(site, span).value_or(Polyline{}), {}};
      if (window.knots.empty()) continue;
      window.norms = measure_polyline(window.knots);
      window.is_pulse =
          window.norms.deviation < max_pulse_duty_cycle * get_value_range(window.knots).get_width() * span.get_width();
    }
    if (!window.knots.empty()) return &window;
  }
  return nullptr;
}

// Visits the first step, the last step and the steps that contain knots. The function is linear in the others.
Forcing::BlockErrors Forcing::measure_errors(const StepBlock& block, const Formula::Site& site,
                                             const Window& window) const {
  double lag = 0.5;  // the quadrature error of a linear function, per dt and per change in a step
  for (const auto& [fraction, weight] : quadrature_) lag -= fraction * weight;
  const auto sample = [&](Index step) { return Knot{block.get_time(step), evaluate(block.get_time(step), site)}; };

  BlockErrors errors{.norms = {.baseline = window.norms.baseline}};
  auto knot = std::ranges::upper_bound(window.knots, block.start, {}, &Knot::time);
  Knot previous = sample(0);
  for (Index step = 0; step < block.count;) {
    const Knot first = previous.time == block.get_time(step) ? previous : sample(step);
    const Knot last = sample(step + 1);
    errors.quadrature += lag * block.dt * (first.value - previous.value);
    errors.norms.add_segment(previous, first);
    previous = first;

    // The mean of the chord is added apart from the residual, since `last.time - first.time` only approximates dt.
    PolylineNorms residual;
    Knot previous_residual{first.time, 0};
    for (; knot != window.knots.end() && knot->time < last.time; ++knot) {
      if (knot->time <= first.time) continue;
      const Knot next_residual{knot->time,
                               knot->value - std::lerp(first.value, last.value, (knot->time - first.time) / block.dt)};
      residual.add_segment(std::exchange(previous_residual, next_residual), next_residual);
      errors.norms.add_segment(std::exchange(previous, *knot), *knot);
    }
    residual.add_segment(previous_residual, {last.time, 0});
    errors.norms.add_segment(std::exchange(previous, last), last);
    errors.chord += residual.magnitude;
    errors.quadrature += residual.integral + block.dt * std::midpoint(first.value, last.value);
    for (const auto& [fraction, weight] : quadrature_) {
      errors.quadrature -=
          block.dt * weight * (fraction == 0 ? first.value : evaluate(first.time + fraction * block.dt, site));
    }

    const auto last_step = static_cast<double>(block.count - 1);
    const double knot_step = knot == window.knots.end() ? last_step : (knot->time - block.start) / block.dt;
    step = std::max(step + 1, static_cast<Index>(std::min(knot_step, last_step)));
  }
  return errors;
}

}  // namespace halocline
