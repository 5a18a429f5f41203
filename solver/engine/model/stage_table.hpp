// The stages of one time step, with the arrays that each reads and writes.
#pragma once

#include <optional>
#include <vector>

#include "engine/model/field_table.hpp"

namespace halocline {

// The cells that are read around a cell, per [axis][low, high].
using StencilExtent = std::array<std::array<int, 2>, 3>;

struct ArrayRead {
  int array = 0;
  StencilExtent extent{};
};

// A stage that only copies `result`'s old values to `overwritten` may skip the copy: it writes `result`'s new values
// into `overwritten`'s input buffer, and the two arrays then exchange buffers. Nothing reads `overwritten` at an
// offset.
struct InPlaceUpdate {
  int result = 0;
  int overwritten = 0;
};

struct Stage {
  std::string function;    // the hook or engine function that computes a cell
  double time_offset = 0;  // as a fraction of dt
  std::vector<Box> boxes;  // the cells that it applies to
  std::vector<int> writes;
  std::vector<ArrayRead> reads;
  std::optional<InPlaceUpdate> in_place{};

  [[nodiscard]] bool reads_array(int array) const;
  // The largest of the extents of `reads`.
  [[nodiscard]] int get_radius() const;
};

class StageTable {
 public:
  StageTable(const Problem& problem, const FieldTable& fields);

  // These apply to the whole grid, in order. The sweeps run each as one substep.
  std::vector<Stage> stencil;
  // A pointwise stage on boxes along the domain boundary, such as the sponge layers. It follows the last stencil stage
  // within the same substep, and the sweeps skip it for cells outside its boxes.
  std::optional<Stage> box_stage;

  [[nodiscard]] int count() const { return static_cast<int>(stencil.size()); }
  // Whether the engine adds the point sources of this prognostic array, since the plugin does not read them.
  [[nodiscard]] bool adds_source(int array) const { return adds_source_[array]; }
  // Whether `time.method` combines this array's stages. Another keeps what the hooks last assigned to it.
  [[nodiscard]] bool is_integrated(int array) const { return is_integrated_[array]; }

 private:
  std::vector<bool> adds_source_;
  std::vector<bool> is_integrated_;
};

}  // namespace halocline
