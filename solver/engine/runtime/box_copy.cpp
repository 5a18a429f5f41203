#include "engine/runtime/box_copy.hpp"

namespace halocline {

std::vector<BoxCopy> plan_halo_copies(const Grid& grid, const ArrayLayout& layout) {
  const Range owned = layout.get_slices();
  const Index period = grid.slice_count();
  const auto get_box = [&](Index first) { return get_slice_box(layout, {first, first + layout.halo}); };
  std::vector<BoxCopy> copies;
  for (const int side : {0, 1}) {
    if (!layout.has_neighbour[side]) continue;
    const Index edge = side == 0 ? owned.begin : owned.end - layout.halo;
    const Index halo = side == 0 ? owned.begin - layout.halo : owned.end;
    const Index wrap = (halo + period) % period - halo;  // from this worker's indices to the neighbour's
    copies.push_back({get_box(edge), get_box(edge + wrap), Owner::self, Owner{side}});
    copies.push_back({get_box(halo + wrap), get_box(halo), Owner{side}, Owner::self});
  }
  return copies;
}

std::vector<BoxCopy> plan_reallocation_copies(const ArrayLayout& before, const ArrayLayout& after) {
  const Range kept = before.owned.intersect(after.owned).get_range(before.axis);
  std::vector<BoxCopy> copies;
  const auto append = [&](Range slices, Owner source_owner, Owner destination_owner) {
    const Box box = before.padded.intersect(after.padded).replace_range(before.axis, slices);
    if (!slices.empty()) copies.push_back({box, box, source_owner, destination_owner});
  };
  append(kept, Owner::self, Owner::self);
  // All workers serve their low side first, so that the blocking transfers cannot deadlock.
  append({before.get_slices().begin, kept.begin}, Owner::self, Owner::low_neighbour);
  append({after.get_slices().begin, kept.begin}, Owner::low_neighbour, Owner::self);
  append({kept.end, before.get_slices().end}, Owner::self, Owner::high_neighbour);
  append({kept.end, after.get_slices().end}, Owner::high_neighbour, Owner::self);
  return copies;
}

Index BufferView::get_offset(const Index3& cell) const {
  return shift + layout.origin + cell[0] + cell[1] * layout.pitch[1] + cell[2] * layout.pitch[2];
}

void enqueue_box_copy(const DeviceContext& device_context, const BufferView& source, const BufferView& destination,
                      const Box& box, const std::vector<cl::Event>* dependencies, cl::Event* completion) {
  const auto to_bytes = [&](Index count) { return count * device_context.model.real_bytes(); };
  const std::size_t source_offset = to_bytes(source.get_offset(box.begin));
  const std::size_t destination_offset = to_bytes(destination.get_offset(box.begin));
  const Range slices = box.get_range(source.layout.axis);
  if (box == get_slice_box(source.layout, slices) && box == get_slice_box(destination.layout, slices)) {
    device_context.queue.enqueueCopyBuffer(source.buffer, destination.buffer, source_offset, destination_offset,
                                           to_bytes(slices.size() * source.layout.get_slice_pitch()), dependencies,
                                           completion);
    return;
  }
  using Size3 = cl::array<cl::size_type, 3>;
  const Size3 region{to_bytes(box.extent(0)), static_cast<std::size_t>(box.extent(1)),
                     static_cast<std::size_t>(box.extent(2))};
  device_context.queue.enqueueCopyBufferRect(source.buffer, destination.buffer, Size3{source_offset, 0, 0},
                                             Size3{destination_offset, 0, 0}, region, to_bytes(source.layout.pitch[1]),
                                             to_bytes(source.layout.pitch[2]), to_bytes(destination.layout.pitch[1]),
                                             to_bytes(destination.layout.pitch[2]), dependencies, completion);
}

}  // namespace halocline
