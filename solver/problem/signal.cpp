#include "problem/signal.hpp"

#include <algorithm>
#include <cmath>

namespace halocline {

double Signal::at(double time) const {
  if (times.empty()) return 0;
  // `time` can miss the first or last sample by a rounding error, which must not make the value zero.
  const double nearest = std::clamp(time, times.front(), times.back());
  if (std::abs(time - nearest) > 1e-14 * std::abs(nearest)) return 0;
  time = nearest;
  const auto after = static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin());
  if (after == times.size()) return values.back();
  const double fraction = (time - times[after - 1]) / (times[after] - times[after - 1]);
  return std::lerp(values[after - 1], values[after], fraction);
}

}  // namespace halocline
