// Describes the movement of cells between buffers as a list of box-to-box copies. Halo exchange, repartitioning and a
// change of layout differ only in their lists.
#pragma once

#include "engine/runtime/device_context.hpp"

namespace halocline {

// A worker, relative to the one that holds the list. The neighbours' values index `Neighbours`.
enum class Owner { low_neighbour, high_neighbour, self };

// The boxes have equal extents. They are a period apart if the copy crosses a periodic boundary, and equal otherwise.
struct BoxCopy {
  Box source;
  Box destination;
  Owner source_owner = Owner::self;
  Owner destination_owner = Owner::self;
};

// The copies that fill the halos of `layout`, and those of its neighbours.
std::vector<BoxCopy> plan_halo_copies(const Grid& grid, const ArrayLayout& layout);
// The copies that keep the owned cells when a worker's layout changes from `before` to `after`.
std::vector<BoxCopy> plan_reallocation_copies(const ArrayLayout& before, const ArrayLayout& after);

// The cells of `slices`, with the ghost cells of the other axes. They are contiguous in a buffer.
inline Box get_slice_box(const ArrayLayout& layout, Range slices) {
  return layout.padded.replace_range(layout.axis, slices);
}

// A buffer that holds cell (x, y, z) at the offset that `layout` gives, plus `shift` values.
struct BufferView {
  const cl::Buffer& buffer;
  const ArrayLayout& layout;
  Index shift = 0;

  [[nodiscard]] Index get_offset(const Index3& cell) const;
};

// Enqueues a copy of `box` within one device: a linear one if the box is contiguous in both views, else a strided one.
void enqueue_box_copy(const DeviceContext& device_context, const BufferView& source, const BufferView& destination,
                      const Box& box, const std::vector<cl::Event>* dependencies = nullptr,
                      cl::Event* completion = nullptr);

}  // namespace halocline
