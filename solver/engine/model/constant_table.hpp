// The constants that the kernels read from buffers. They are not compiled in, so a changed value needs no new build.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace halocline {

struct ConstantTable {
  std::vector<double> reals;                 // rounded to the problem's precision on the device
  std::vector<double> numbers;               // uploaded as hc_high_precision
  std::map<std::string, int> offset_macros;  // the kernels' names for offsets in either vector

  // Appends get_value(0) to get_value(count - 1) to `values`, one of the two vectors, and names their offset `macro`.
  template <typename Getter>
  void append(std::vector<double>& values, const char* macro, int count, Getter get_value) {
    offset_macros[macro] = static_cast<int>(values.size());
    for (int n = 0; n < count; ++n) values.push_back(get_value(n));
  }
};

}  // namespace halocline
