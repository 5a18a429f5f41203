#include "engine/runtime/transposing_load.hpp"

#include <algorithm>
#include <cstring>

#include "common/unaligned.hpp"
#include "engine/runtime/device_memory.hpp"

namespace halocline {
namespace {

constexpr Index chunk_bytes = 1 << 20;
constexpr Index cache_line_bytes = 64;
constexpr Index row_bytes = 256;  // of a chunk; longer rows mean shorter reads of the file

// In 2D, a slice is one row.
struct Extents {
  Index columns;
  Index rows;
  Index slices;

  [[nodiscard]] Index get_column_length() const { return rows * slices; }
};

// Each column of a chunk must be contiguous in the file, so a chunk with several rows spans all slices.
Extents choose_chunk_extents(const Extents& array, Index real_bytes) {
  const Index values = chunk_bytes / real_bytes;
  const Index run_length = values / std::min(array.columns, row_bytes / real_bytes);
  const Index slices = std::min(array.slices, run_length);
  const Index rows = std::min(array.rows, run_length / slices);
  return {std::min(array.columns, values / (rows * slices)), rows, slices};
}

// Copies through a tile of whole cache lines, since power-of-two strides would evict a line between its uses.
template <typename Real>
void transpose(const std::byte* source, std::byte* destination, const Extents& chunk) {
  constexpr Index tile_size = cache_line_bytes / sizeof(Real);
  std::array<std::array<Real, tile_size>, tile_size> tile{};
  for (Index left = 0; left < chunk.columns; left += tile_size) {
    const Index width = std::min(tile_size, chunk.columns - left);
    for (Index top = 0; top < chunk.get_column_length(); top += tile_size) {
      const Index height = std::min(tile_size, chunk.get_column_length() - top);
      for (Index x = 0; x < width; ++x) {
        const std::byte* line = source + ((left + x) * chunk.get_column_length() + top) * sizeof(Real);
#pragma GCC unroll 16
        for (Index n = 0; n < tile_size; ++n) tile[n][x] = load_item<Real>(line, n);
      }
      for (Index n = 0; n < height; ++n) {
        const auto [row, slice] = std::div(top + n, chunk.slices);
        std::memcpy(destination + ((slice * chunk.rows + row) * chunk.columns + left) * sizeof(Real), tile[n].data(),
                    width * sizeof(Real));
      }
    }
  }
}

}  // namespace

void load_transposed(const DeviceContext& device_context, const ArrayLayout& layout, const cl::Buffer& buffer,
                     const ArraySource& source, Range slices, Index first_destination) {
  const Problem& problem = device_context.model.problem;
  const auto real_bytes = static_cast<Index>(device_context.model.real_bytes());
  const Extents array{problem.grid.cells[0], problem.grid.dims == 3 ? problem.grid.cells[1] : 1,
                      problem.grid.slice_count()};
  const Extents max_chunk = choose_chunk_extents(array, real_bytes);
  // The last tile reads a whole line.
  std::vector<std::byte> gathered(max_chunk.columns * max_chunk.get_column_length() * real_bytes + cache_line_bytes);
  const PinnedMemory transposed(device_context.queue, gathered.size());

  const auto load_chunk = [&](const Extents& first) {
    const Extents chunk{std::min(max_chunk.columns, array.columns - first.columns),
                        std::min(max_chunk.rows, array.rows - first.rows),
                        std::min(max_chunk.slices, array.slices - first.slices)};
    const Index columns_per_read = chunk.get_column_length() == array.get_column_length() ? chunk.columns : 1;
    for (Index column = 0; column < chunk.columns; column += columns_per_read) {
      source.read(((first.columns + column) * array.rows + first.rows) * array.slices + first.slices,
                  std::span(gathered).subspan(column * chunk.get_column_length() * real_bytes,
                                              columns_per_read * chunk.get_column_length() * real_bytes),
                  problem.precision, 0);
    }
    device_context.queue.finish();  // the previous chunk was written while this one was read
    (real_bytes == 4 ? transpose<float> : transpose<double>)(gathered.data(), transposed.bytes().data(), chunk);

    const Range requested{std::max(first.slices, slices.begin), std::min(first.slices + chunk.slices, slices.end)};
    const Index offset = layout.get_slice_start(first_destination + requested.begin - slices.begin) +
                         layout.get_row_start(first.rows) + first.columns;
    const auto size = [](Index count) { return static_cast<std::size_t>(count); };
    device_context.queue.enqueueWriteBufferRect(
        buffer, CL_FALSE, cl::array<cl::size_type, 3>{size(offset * real_bytes), 0, 0},
        {0, 0, size(requested.begin - first.slices)},
        {size(chunk.columns * real_bytes), size(chunk.rows), size(requested.size())}, layout.pitch[1] * real_bytes,
        layout.get_slice_pitch() * real_bytes, 0, 0, transposed.bytes().data());
  };
  for (Index column = 0; column < array.columns; column += max_chunk.columns) {
    for (Index row = 0; row < array.rows; row += max_chunk.rows) {
      for (Index slice = slices.begin / max_chunk.slices * max_chunk.slices; slice < slices.end;
           slice += max_chunk.slices) {
        load_chunk({column, row, slice});
      }
    }
  }
  device_context.queue.finish();
}

}  // namespace halocline
