// A closed interval of real numbers.
#pragma once

namespace halocline {

struct Interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] double get_width() const { return high - low; }
  [[nodiscard]] bool contains(double value) const { return low <= value && value <= high; }
  bool operator==(const Interval&) const = default;
};

}  // namespace halocline
