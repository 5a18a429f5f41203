// The device buffers of one subdomain, indexed like the FieldTable.
#pragma once

#include <CL/opencl.hpp>

#include "engine/planning/array_layout.hpp"

namespace halocline {

struct FieldStorage {
  ArrayLayout layout;
  std::vector<cl::Buffer> in;             // read by a pass; null for stage storage that does not outlive a pass
  std::vector<cl::Buffer> out;            // written by a pass; only the leading arrays have one
  std::optional<InPlaceUpdate> in_place;  // the stage's, if the sweep kernel supports it

  // The buffer into which a pass writes `array`.
  [[nodiscard]] const cl::Buffer& get_output(int array) const {
    return in_place && array == in_place->result ? in[in_place->overwritten] : out[array];
  }

  // Makes the output of a pass the input of the next.
  void swap_buffers() {
    for (int array = 0; array < std::ssize(out); ++array) {
      if (!in_place || (array != in_place->result && array != in_place->overwritten)) std::swap(in[array], out[array]);
    }
    if (in_place) std::swap(in[in_place->result], in[in_place->overwritten]);
  }

  // The same buffers, for a warm-up launch that must leave `in` unchanged.
  [[nodiscard]] FieldStorage get_warmup_storage() const { return {layout, in, out, std::nullopt}; }
};

}  // namespace halocline
