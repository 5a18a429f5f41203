// A function of time given by samples.
#pragma once

#include <vector>

namespace halocline {

struct Signal {
  std::vector<double> times;  // strictly increasing
  std::vector<double> values;

  // Interpolated between the samples, and zero outside them.
  [[nodiscard]] double at(double time) const;
};

}  // namespace halocline
