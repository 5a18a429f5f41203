#include "engine/stepping/steady_state.hpp"

#include <algorithm>
#include <limits>

namespace halocline {
namespace {

// In a dissipative problem the largest rate never grows, so rate * remaining time bounds the remaining change. Unlike
// a fitted decay time, that bound also covers a slow mode that a fast one still hides. The lower multiple keeps a run
// from passing just because it is about to end, and the upper one lets a run with an arbitrary, distant end pass.
constexpr double min_elapsed_multiple = 10;
constexpr double max_elapsed_multiple = 1e4;
constexpr double max_remaining_fraction = 0.01;  // of the change since the initial state

constexpr double rounding = 4 * std::numeric_limits<double>::epsilon();
// A field that holds only the rounding errors of other fields, such as the velocity of a lake at rest, never settles.
constexpr double max_noise_magnitude = 1e-12;  // relative to the largest field
constexpr double max_noise_rate = 1e-6;        // relative to the tolerance

}  // namespace

double SteadyTest::get_extrapolation_time() const {
  return std::clamp(remaining_time, min_elapsed_multiple * time, max_elapsed_multiple * time);
}

bool SteadyTest::is_satisfied(std::span<const FieldChange> fields) const {
  const double max_magnitude = std::ranges::max(fields, {}, &FieldChange::magnitude).magnitude;
  return std::ranges::all_of(fields, [&](const FieldChange& field) {
    const double rate = field.step_change / dt;
    const bool is_noise =
        field.step_change <= rounding * field.magnitude ||
        (field.magnitude <= max_noise_magnitude * max_magnitude && rate <= max_noise_rate * tolerance);
    return rate <= tolerance &&
           (is_noise || rate * get_extrapolation_time() <= max_remaining_fraction * field.total_change);
  });
}

}  // namespace halocline
