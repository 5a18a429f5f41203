#include "engine/stepping/rounding_estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

namespace halocline {
namespace {

constexpr double epsilon = std::numeric_limits<float>::epsilon();
constexpr double max_step_error = 4 * epsilon;    // relative to a cell's value
constexpr double ordinary_error = 256 * epsilon;  // relative to a field's magnitude
constexpr std::size_t min_part_size = 16;
// For errors of random sign, this discounts about five standard deviations of their sum.
constexpr double noise_discount = 12;
// The fraction of a field's magnitude that stands in for its range when a drift is judged. A uniform field has no
// range.
constexpr double min_drift_range = 0.2;

// The float increment minus the double one. It is 0 in a cell that is as near to an equilibrium as a float can be.
double get_step_error(const RoundingSample& sample, bool may_underflow) {
  if (sample.float_increment == 0 &&
      std::abs(sample.perturbed_increment - sample.double_increment) >= std::abs(sample.double_increment)) {
    return 0;
  }
  const double error = sample.float_increment - sample.double_increment;
  const double bound = may_underflow ? INFINITY : max_step_error * std::abs(sample.value);
  return std::isfinite(error) ? std::clamp(error, -bound, bound) : 0;
}

// The part of the mean step error that errors of random sign do not explain.
double get_bias(std::span<const RoundingSample> samples, bool may_underflow) {
  double gained = 0;
  double lost = 0;
  for (const RoundingSample& sample : samples) {
    const double error = get_step_error(sample, may_underflow);
    (error > 0 ? gained : lost) += std::abs(error);
  }
  const auto count = static_cast<double>(samples.size());
  const double noise = noise_discount / std::sqrt(count) * std::min(gained, lost);
  return std::copysign(std::max(0.0, std::abs(gained - lost) - noise), gained - lost) / count;
}

double get_mean(std::span<const RoundingSample> samples, double RoundingSample::* member) {
  double sum = 0;
  for (const RoundingSample& sample : samples) sum += sample.*member;
  return sum / static_cast<double>(samples.size());
}

// The mean of the absolute step errors above `threshold`. Opposite errors on two sides of a lost flux do not cancel.
double get_gross_error(std::span<const RoundingSample> samples, double threshold) {
  double sum = 0;
  for (const RoundingSample& sample : samples) {
    const double error = std::abs(get_step_error(sample, true));
    if (error > threshold) sum += error;
  }
  return sum / static_cast<double>(samples.size());
}

// Whether each cell's increment is near that of the check before. One sample of a wave or of rounding noise says little
// about the steps between two checks.
bool is_persistent(std::span<const RoundingSample> samples) {
  double change = 0;
  double size = 0;
  for (const RoundingSample& sample : samples) {
    change += std::abs(sample.double_increment - sample.previous_increment);
    size += std::abs(sample.double_increment);
  }
  return change <= size / 4;
}

}  // namespace

void RoundingEstimate::Group::add_samples(std::span<const RoundingSample> samples, const Check& check,
                                          bool counts_only_stalls) {
  if (samples.empty()) return;
  const double increment = std::abs(get_mean(samples, &RoundingSample::double_increment));
  if (increment > peak_increment || increment < settled_increment / 2) {
    peak_increment = std::max(peak_increment, increment);
    settled_increment = increment;
    settled_step = static_cast<double>(check.step);
  }

  const double bias = get_bias(samples, check.may_underflow);
  const double earlier_bias = std::exchange(previous_bias, bias);
  // A bias counts as far as two checks agree on it.
  const double confirmed_bias = std::clamp(bias, std::min(0.0, earlier_bias), std::max(0.0, earlier_bias));
  const bool has_stalled = std::abs(get_mean(samples, &RoundingSample::float_increment)) < increment / 2;
  const double gross_error = check.may_underflow ? get_gross_error(samples, ordinary_error * check.magnitude) : 0;
  if (!check.is_frozen && !is_persistent(samples)) {
    drift += check.step_count * (check.may_underflow ? bias : confirmed_bias);
  } else if (gross_error > 0) {
    error += std::copysign(check.step_count * gross_error, error);
  } else if (has_stalled) {
    // A field that was converging misses only what its relaxation had left to do.
    const double relaxation_steps = get_relaxation_steps();
    error = std::isinf(relaxation_steps)
                ? error + bias * check.step_count
                : std::lerp(bias * relaxation_steps, error, std::exp(-check.step_count / relaxation_steps));
  } else if (!counts_only_stalls) {
    error += check.step_count * (check.may_underflow ? bias : confirmed_bias);
  }
}

double RoundingEstimate::Group::get_relaxation_steps() const {
  if (settled_increment >= peak_increment / 2) return INFINITY;
  return std::max(1.0, settled_step / std::log(peak_increment / settled_increment));
}

void RoundingEstimate::add_samples(std::vector<RoundingSample> samples, Index step, double step_count,
                                   bool may_underflow) {
  for (std::size_t n = 0; n < previous_samples_.size(); ++n) {
    samples[n].previous_increment = previous_samples_[n].double_increment;
  }
  std::vector<RoundingSample> at_sources;
  bool is_frozen = true;
  for (const RoundingSample& sample : samples) {
    lowest_ = std::min(lowest_, sample.value);
    highest_ = std::max(highest_, sample.value);
    is_frozen = is_frozen && sample.float_increment == 0;
    if (sample.has_source) at_sources.push_back(sample);
  }
  const Check check{step, step_count, may_underflow, is_frozen, get_magnitude()};
  const std::size_t used_part_count = std::min(part_count, samples.size() / min_part_size);
  for (std::size_t part = 0; part < used_part_count; ++part) {
    const std::size_t begin = part * samples.size() / used_part_count;
    const std::size_t end = (part + 1) * samples.size() / used_part_count;
    groups_[part].add_samples(std::span(samples).subspan(begin, end - begin), check, false);
  }
  groups_[part_count].add_samples(samples, check, false);
  groups_[part_count + 1].add_samples(at_sources, check, !may_underflow);
  previous_samples_ = std::move(samples);
}

double RoundingEstimate::get_persistent_error() const {
  double largest = 0;
  for (const Group& group : groups_) largest = std::max(largest, std::abs(group.error));
  return largest;
}

double RoundingEstimate::get_error() const { return std::max(get_persistent_error(), get_drift()); }

bool RoundingEstimate::exceeds(double tolerance) const {
  const double floor = ordinary_error * get_magnitude();
  return get_persistent_error() > std::max(tolerance * get_range(), floor) ||
         get_drift() > std::max(tolerance * std::max(get_range(), min_drift_range * get_magnitude()), floor);
}

void RoundingEstimate::visit_state(const std::function<void(const std::string&, double&)>& visit) {
  visit("lowest", lowest_);
  visit("highest", highest_);
  for (int index = 0; Group& group : groups_) {
    const auto visit_member = [&](const char* name, double& value) { visit(fmt::format("{}.{}", index, name), value); };
    visit_member("error", group.error);
    visit_member("drift", group.drift);
    visit_member("previous_bias", group.previous_bias);
    visit_member("peak_increment", group.peak_increment);
    visit_member("settled_increment", group.settled_increment);
    visit_member("settled_step", group.settled_step);
    ++index;
  }
}

}  // namespace halocline
