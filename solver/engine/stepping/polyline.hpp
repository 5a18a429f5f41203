// Piecewise linear approximations of functions of time, and their integral norms.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "problem/formula.hpp"
#include "problem/signal.hpp"

namespace halocline {

struct Knot {
  double time = 0;
  double value = 0;
};

using Polyline = std::vector<Knot>;  // sorted by time

// Integrals of a function f over consecutive linear segments.
struct PolylineNorms {
  double baseline = 0;
  double duration = 0;
  double integral = 0;         // of f
  double magnitude = 0;        // of |f|
  double deviation = 0;        // of |f - baseline|
  double total_variation = 0;  // of |df/dt|

  void add_segment(const Knot& from, const Knot& to);
  // `deviation`, raised so that variations far below the function's magnitude count as negligible.
  [[nodiscard]] double get_deviation_scale() const;
};

// The norms of `knots`, with their time-weighted median as the baseline.
PolylineNorms measure_polyline(std::span<const Knot> knots);

// The value of `formula`, or 0 where it is not finite. The run itself reports such a value if a step meets it.
double evaluate_finite(const Formula& formula, double time, const Formula::Site& site);

// Subdivides `span` until `formula` at `site` is nearly linear on each part, and interval arithmetic rules out a pulse
// between the samples. Empty if that takes more than `max_part_count` parts.
std::optional<Polyline> approximate_formula(const Formula& formula, const Formula::Site& site, Interval span,
                                            std::size_t max_part_count);

// The rows of `signal` within `span`, with its jumps to zero outside the table.
Polyline approximate_signal(const Signal& signal, Interval span);

}  // namespace halocline
