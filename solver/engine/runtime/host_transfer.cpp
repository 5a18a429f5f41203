#include "engine/runtime/host_transfer.hpp"

#include <cstring>

#include "engine/runtime/device_memory.hpp"
#include "engine/runtime/transposing_load.hpp"

namespace halocline {
namespace {

// Pinned host memory through which `slices` of a buffer pass. A chunk is as many consecutive slices as fit in it.
class StagingBuffer {
 public:
  StagingBuffer(const DeviceContext& device_context, const BufferView& view, Range slices)
      : device_context_(device_context),
        view_(view),
        layout_(view.layout),
        slices_(slices),
        real_bytes_(static_cast<Index>(device_context.model.real_bytes())),
        capacity_(
            std::max<Index>(1, std::min(slices.size(), max_chunk_bytes / (layout_.get_slice_pitch() * real_bytes_)))),
        memory_(device_context.queue, capacity_ * layout_.get_slice_pitch() * real_bytes_) {
    std::ranges::fill(memory_.bytes(), std::byte{});
  }

  void for_each_chunk(const std::function<void(Range chunk)>& visit) const {
    for (Index first = slices_.begin; first < slices_.end; first += capacity_)
      visit({first, std::min(slices_.end, first + capacity_)});
  }

  // Two views of the same memory: in the buffer's layout, and without ghost cells or row padding.
  [[nodiscard]] std::span<std::byte> get_padded(Range chunk) const {
    return memory_.bytes().first(chunk.size() * layout_.get_slice_pitch() * real_bytes_);
  }
  [[nodiscard]] std::span<std::byte> get_dense(Range chunk) const {
    return memory_.bytes().first(chunk.size() * device_context_.model.problem.grid.cells_per_slice() * real_bytes_);
  }

  void download(Range chunk) const {
    const std::span bytes = get_padded(chunk);
    device_context_.queue.enqueueReadBuffer(view_.buffer, CL_TRUE, get_offset(chunk), bytes.size(), bytes.data());
  }
  void upload(Range chunk) const {
    const std::span bytes = get_padded(chunk);
    device_context_.queue.enqueueWriteBuffer(view_.buffer, CL_TRUE, get_offset(chunk), bytes.size(), bytes.data());
  }

  void remove_padding(Range chunk) const {
    for (Index row = 0; row < count_rows(chunk); ++row) move_row(get_padded_row(row), get_dense_row(row));
  }
  void insert_padding(Range chunk) const {
    for (Index row = count_rows(chunk) - 1; row >= 0; --row) move_row(get_dense_row(row), get_padded_row(row));
  }

 private:
  static constexpr Index max_chunk_bytes = 2 << 20;

  [[nodiscard]] Index get_offset(Range chunk) const {
    return (view_.shift + layout_.get_slice_start(chunk.begin)) * real_bytes_;
  }
  [[nodiscard]] Index get_rows_per_slice() const { return layout_.axis == 2 ? layout_.owned.extent(1) : 1; }
  // 1D slices have no padding, so no row needs to move.
  [[nodiscard]] Index count_rows(Range chunk) const {
    return layout_.axis == 0 ? 0 : chunk.size() * get_rows_per_slice();
  }
  [[nodiscard]] Index get_dense_row(Index row) const { return row * layout_.owned.extent(0); }
  [[nodiscard]] Index get_padded_row(Index row) const {
    return row / get_rows_per_slice() * layout_.get_slice_pitch() + layout_.get_row_start(row % get_rows_per_slice());
  }
  void move_row(Index source_offset, Index destination_offset) const {
    std::memmove(&memory_.bytes()[destination_offset * real_bytes_], &memory_.bytes()[source_offset * real_bytes_],
                 layout_.owned.extent(0) * real_bytes_);
  }

  const DeviceContext& device_context_;
  const BufferView& view_;
  const ArrayLayout& layout_;
  Range slices_;
  Index real_bytes_;
  Index capacity_;  // in slices
  PinnedMemory memory_;
};

}  // namespace

void load_array(const DeviceContext& device_context, const BufferView& destination, const ArraySource& source,
                int colour_channel) {
  const Problem& problem = device_context.model.problem;
  const Index period = problem.grid.slice_count();
  const Range all_slices = destination.layout.get_slices_with_halos();
  // A halo across a periodic boundary is a separate range of `source`.
  for (Index first = all_slices.begin; first < all_slices.end;) {
    const Index wrap = (first + period) % period - first;
    const Range slices{first, std::min(all_slices.end, period - wrap)};
    first = slices.end;
    if (source.is_fortran_order() && destination.layout.axis > 0) {
      load_transposed(device_context, destination.layout, destination.buffer, source,
                      {slices.begin + wrap, slices.end + wrap}, slices.begin);
      continue;
    }
    const StagingBuffer staging(device_context, destination, slices);
    staging.for_each_chunk([&](Range chunk) {
      source.read((chunk.begin + wrap) * problem.grid.cells_per_slice(), staging.get_dense(chunk), problem.precision,
                  colour_channel);
      staging.insert_padding(chunk);
      staging.upload(chunk);
    });
  }
}

void read_array(const DeviceContext& device_context, const BufferView& source, const ChunkSink& sink) {
  const StagingBuffer staging(device_context, source, source.layout.get_slices());
  staging.for_each_chunk([&](Range chunk) {
    staging.download(chunk);
    staging.remove_padding(chunk);
    sink(chunk.begin * device_context.model.problem.grid.cells_per_slice(), staging.get_dense(chunk));
  });
}

void send_box(const DeviceContext& device_context, const BufferView& source, const Box& box, MessageChannel& channel) {
  const StagingBuffer staging(device_context, source, box.get_range(source.layout.axis));
  staging.for_each_chunk([&](Range chunk) {
    staging.download(chunk);
    channel.send_and_wait(staging.get_padded(chunk));
  });
}

void receive_box(const DeviceContext& device_context, const BufferView& destination, const Box& box,
                 MessageChannel& channel) {
  const StagingBuffer staging(device_context, destination, box.get_range(destination.layout.axis));
  staging.for_each_chunk([&](Range chunk) {
    channel.receive(staging.get_padded(chunk));
    staging.upload(chunk);
  });
}

}  // namespace halocline
