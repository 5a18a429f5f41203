#include "report/field_samples.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "common/unaligned.hpp"
#include "io/array_shape.hpp"
#include "io/hdf5_library.hpp"
#include "report/mapped_file.hpp"

namespace halocline {
namespace {

constexpr std::array<Index, 3> max_samples_per_axis{4096, 768, 256};  // by the number of dimensions
constexpr Index smooth_frames = 24;  // the resolution is reduced until this many frames fit
constexpr Index max_frames = 200;
constexpr Index max_resident_values = 1 << 20;

int code_bytes(const Grid& grid) { return grid.dims == 1 ? 2 : 1; }

// The two axes of each plane that is shown. A line is a plane with one row.
std::vector<std::pair<int, int>> planes(const Grid& grid) {
  if (grid.dims < 3) return {{0, 1}};
  return {{0, 1}, {0, 2}, {1, 2}};
}

Index get_frame_bytes(const FieldLayout& layout, const Index3& stride) {
  const auto samples = [&](int axis) { return divide_up(layout.grid.cells[axis], stride[axis]); };
  Index count = 0;
  for (const auto& [across, up] : planes(layout.grid)) count += samples(across) * samples(up);
  return count * layout.channels * std::ssize(layout.fields) * code_bytes(layout.grid);
}

Index3 get_finest_stride(const FieldLayout& layout, Index max_bytes) {
  for (Index samples = max_samples_per_axis.at(layout.grid.dims - 1);; samples = samples * 7 / 8) {
    Index3 stride;
    for (int axis = 0; axis < 3; ++axis) stride[axis] = divide_up(layout.grid.cells[axis], samples);
    if (get_frame_bytes(layout, stride) <= max_bytes || samples == 1) return stride;
  }
}

// Where a frame's samples lie in a dataset, counted in values.
std::vector<Index> sample_positions(const FieldLayout& layout, const Index3& stride) {
  const Index3& cells = layout.grid.cells;
  const Index3 pitch{1, cells[0], cells[0] * cells[1]};
  const auto offset = [&](int axis, Index first) {
    return (first + std::min(stride[axis], cells[axis] - first) / 2) * pitch[axis];
  };
  std::vector<Index> positions;
  for (int channel = 0; channel < layout.channels; ++channel) {
    for (const auto& [across, up] : planes(layout.grid)) {
      const int normal = 3 - across - up;
      const Index corner = channel * layout.grid.cell_count() + cells[normal] / 2 * pitch[normal];
      for (Index j = 0; j < cells[up]; j += stride[up]) {
        const Index row = corner + offset(up, j);
        for (Index i = 0; i < cells[across]; i += stride[across]) positions.push_back(row + offset(across, i));
      }
    }
  }
  return positions;
}

// The values of a dataset, which FieldFileWriter stores contiguously.
const std::byte* find_values(const std::filesystem::path& path, const MappedFile& file, const std::string& name,
                             const FieldLayout& layout) {
  const auto lock = lock_hdf5();
  const Hdf5Id dataset(H5Dopen2(*open_hdf5_file(path), name.c_str(), H5P_DEFAULT));
  const haddr_t offset = H5Dget_offset(*dataset);
  const std::size_t size = value_count(layout.shape()) * bytes_per_real(layout.precision);
  if (offset > file.bytes().size() || size > file.bytes().size() - offset || H5Dget_storage_size(*dataset) != size) {
    throw InputError({path.string()}, "the file is not this run's");
  }
  return std::as_bytes(std::span(file.bytes())).data() + offset;
}

PackedValues pack(const std::vector<double>& values, int bytes) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > high) low = high = 0;
  const long not_finite = (1 << 8 * bytes) - 1;
  const double half_range = high / 2 - low / 2;  // high - low may overflow
  const double scale = half_range > 1e-300 ? static_cast<double>(not_finite - 1) / half_range : 0;
  PackedValues packed{low, high, std::string(values.size() * bytes, '\0')};
  for (char* next = packed.codes.data(); const double value : values) {
    // Twice the distance, truncated and halved upwards, is the nearest integer.
    const long code =
        std::isfinite(value) ? (static_cast<long>((value / 2 - low / 2) * scale * 2) + 1) / 2 : not_finite;
    *next++ = static_cast<char>(code);
    if (bytes == 2) *next++ = static_cast<char>(code >> 8);
  }
  return packed;
}

// Reads frames of one level of detail into a collection ordered by step.
class FrameReader {
 public:
  FrameReader(const FieldLayout& layout, const Index3& stride)
      : layout_(layout), stride_(stride), positions_(sample_positions(layout, stride)), values_(positions_.size()) {}

  void add(const std::filesystem::path& path, std::map<Index, Frame>& frames) {
    try {
      const FieldFileReader header(path);
      if (frames.contains(header.step())) return;
      Frame frame{header.step(), header.time(), stride_, {}};
      const MappedFile file(path);
      for (const std::string& name : layout_.fields)
        frame.fields.push_back(read(file, find_values(path, file, name, layout_)));
      frames.emplace(frame.step, std::move(frame));
    } catch (const InputError&) {
      // A resumed run must not fail over a snapshot that was damaged or written with other fields.
    }
  }

 private:
  PackedValues read(const MappedFile& file, const std::byte* stored) {
    const bool single = layout_.precision == Precision::single;
    Index released_at = 0;
    std::ranges::transform(positions_, values_.begin(), [&](Index i) {
      if (std::abs(i - released_at) > max_resident_values) {
        file.release_pages();
        released_at = i;
      }
      return single ? load_item<float>(stored, i) : load_item<double>(stored, i);
    });
    return pack(values_, code_bytes(layout_.grid));
  }

  const FieldLayout& layout_;
  Index3 stride_;
  std::vector<Index> positions_;
  std::vector<double> values_;
};

}  // namespace

std::vector<Frame> sample_fields(const std::vector<std::filesystem::path>& files, const FieldLayout& layout,
                                 Index max_bytes, std::chrono::duration<double> max_time) {
  if (files.empty() || layout.fields.empty()) return {};
  const auto has_time = [deadline = std::chrono::steady_clock::now() + max_time] {
    return std::chrono::steady_clock::now() < deadline;
  };
  std::map<Index, Frame> frames;
  const Index3 finest = get_finest_stride(layout, max_bytes / 4);
  FrameReader(layout, finest).add(files.back(), frames);

  if (const Index others = std::ssize(files) - 1; others > 0) {
    const Index room = max_bytes - get_frame_bytes(layout, finest);
    const Index3 stride = get_finest_stride(layout, std::min(max_bytes / 4, room / std::min(others, smooth_frames)));
    const Index min_gap = divide_up(others, std::clamp<Index>(room / get_frame_bytes(layout, stride), 1, max_frames));
    FrameReader reader(layout, stride);
    reader.add(files.front(), frames);
    // Each round fills the gaps that the earlier ones left, so that the frames span the run whenever time runs out.
    for (Index gap = min_gap * std::bit_floor<std::size_t>(others / min_gap); gap >= min_gap; gap /= 2) {
      for (Index i = gap; i < others && has_time(); i += 2 * gap) reader.add(files[i], frames);
    }
  }

  std::vector<Frame> in_order;
  for (auto& [step, frame] : frames) in_order.push_back(std::move(frame));
  return in_order;
}

}  // namespace halocline
