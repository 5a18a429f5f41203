// Applies point sources and samples probes outside the sweep kernels: a work-group repeats the pass on a small box
// (a patch) around each cluster of points, and the result overwrites the sweep's.
#pragma once

#include "engine/runtime/sweep_launcher.hpp"

namespace halocline {

class PointPatches {
 public:
  PointPatches(const DeviceContext& device_context, const cl::Program& program, const ArrayLayout& layout);

  // Ensures that the sample buffer holds `step_count` rows.
  void reserve_samples(Index step_count);
  // Computes the patches, before the sweep. With `samples_probes`, records the probes at each step that starts in
  // `pass`.
  void advance(const FieldStorage& storage, const Pass& pass, bool samples_probes);
  // Copies the source patches to the output buffers, after the sweep of `slices`.
  void paste(const FieldStorage& storage, const Pass& pass, Range slices);

  // Indexed by entry of `steps`, then by probed cell of this subdomain, then by output field.
  [[nodiscard]] std::vector<double> read_samples(const std::vector<Index>& steps) const;

 private:
  const DeviceContext& device_context_;
  cl::Kernel advance_, paste_;
  Index source_patch_count_ = 0;  // these precede the probe patches
  Index patch_count_ = 0;
  Index row_length_ = 0;
  Index sample_row_count_ = 0;
  cl::Buffer patches_, points_, scratch_, samples_;
};

}  // namespace halocline
