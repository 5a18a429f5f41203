#include "engine/planning/memory_estimate.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>

#include "engine/planning/array_layout.hpp"

namespace halocline {
namespace {

constexpr double usable_memory_fraction = 0.95;  // the driver needs the rest

std::string format_gigabytes(double bytes) { return fmt::format("{:.3g} GB", bytes / 1e9); }

// Workers on one device share its memory. A CPU and an integrated GPU share the host's.
std::vector<double> get_usable_bytes(const WorkerSpecs& workers) {
  struct Pool {
    double size = 0;
    double reported_total = 0;
  };
  std::map<std::pair<std::size_t, std::optional<std::size_t>>, Pool> pools;
  const auto get_pool = [&](const WorkerSpec& worker) -> Pool& {
    return pools[{worker.host, worker.shares_host_memory ? std::nullopt : std::optional(worker.hardware)}];
  };
  std::map<std::pair<std::size_t, std::size_t>, int> worker_counts;
  for (const WorkerSpec& worker : workers) {
    if (++worker_counts[{worker.host, worker.hardware}] > 1) continue;
    Pool& pool = get_pool(worker);
    pool.size = std::max(pool.size, static_cast<double>(worker.memory_bytes));
    pool.reported_total += static_cast<double>(worker.memory_bytes);
  }
  std::vector<double> bytes;
  for (const WorkerSpec& worker : workers) {
    const Pool& pool = get_pool(worker);
    const double worker_bytes =
        static_cast<double>(worker.memory_bytes) / worker_counts[{worker.host, worker.hardware}];
    bytes.push_back(usable_memory_fraction * worker_bytes * pool.size / std::max(1.0, pool.reported_total));
  }
  return bytes;
}

}  // namespace

BufferBytes::BufferBytes(const Model& model, const BlockingDepth& depth) {
  const ArrayLayout layout(model, depth, {0, 1});
  const auto real = static_cast<double>(model.real_bytes());
  per_slice = real * static_cast<double>(layout.get_slice_pitch());
  fixed = real * static_cast<double>(layout.size + 64) +
          per_slice * static_cast<double>(2 * layout.halo - layout.padded.extent(layout.axis));
}

std::uint64_t get_slab_bytes(const Model& model, const BlockingDepth& depth, Range slices) {
  return ArrayLayout(model, depth, slices).size * model.real_bytes() * model.channel_count *
         get_buffer_count(model, depth);
}

std::vector<Index> get_slice_capacities(const Model& model, const WorkerSpecs& workers, const BlockingDepth& depth) {
  const Index slices = model.problem.grid.slice_count();
  const BufferBytes size(model, depth);
  const std::vector<double> bytes = get_usable_bytes(workers);
  std::vector<Index> counts(workers.size());
  for (std::size_t n = 0; n < workers.size(); ++n) {
    // A slab that exceeds the largest buffer is split, and each part has its own halos.
    const Index slices_per_buffer = size.get_slice_capacity(static_cast<double>(workers[n].max_buffer_bytes));
    if (slices_per_buffer < std::min(slices, 2 * get_min_slab_thickness(model, depth) - 1)) continue;
    const double bytes_per_array = bytes[n] / (model.channel_count * get_buffer_count(model, depth));
    const auto full_buffers = static_cast<Index>(bytes_per_array / size.get_total(slices_per_buffer));
    counts[n] =
        std::min(slices, full_buffers * slices_per_buffer +
                             size.get_slice_capacity(std::fmod(bytes_per_array, size.get_total(slices_per_buffer))));
  }
  return counts;
}

std::optional<BlockingDepth> find_fitting_depth(const Model& model, const WorkerSpecs& workers,
                                                BlockingDepth max_depth) {
  const Index slices = model.problem.grid.slice_count();
  for (BlockingDepth depth = max_depth;; depth.steps /= 2) {
    const std::vector<Index> counts = get_slice_capacities(model, workers, depth);
    const bool each_holds_a_slab = std::ranges::min(counts) >= std::min(slices, get_min_slab_thickness(model, depth));
    if (each_holds_a_slab && std::reduce(counts.begin(), counts.end()) >= slices) return depth;
    if (depth.steps == 0) return std::nullopt;
  }
}

void throw_memory_error(const Model& model, const WorkerSpecs& workers, const BlockingDepth& requested_depth) {
  const Index slices = model.problem.grid.slice_count();
  const std::vector<double> bytes = get_usable_bytes(workers);
  const double available = std::reduce(bytes.begin(), bytes.end());
  const auto largest_buffer =
      static_cast<double>(std::ranges::min(workers, {}, &WorkerSpec::max_buffer_bytes).max_buffer_bytes);
  const BlockingDepth depth{std::min(1, requested_depth.steps)};
  const BufferBytes size(model, depth);
  const double extra_halo_bytes = size.fixed * static_cast<double>(workers.size() - 1);
  const double needed =
      (size.get_total(slices) + extra_halo_bytes) * model.channel_count * get_buffer_count(model, depth);
  if (needed <= available) {
    throw InputError(
        model.problem.grid_where,
        fmt::format("the grid needs {} of the {} of device memory available, but cannot be split to fit "
                    "each device and its buffers of {}, as its thinnest slab takes {}; make the last "
                    "axis the longest, or use other devices",
                    format_gigabytes(needed), format_gigabytes(available), format_gigabytes(largest_buffer),
                    format_gigabytes(size.get_total(get_min_slab_thickness(model, {0})))));
  }
  throw InputError(model.problem.grid_where,
                   fmt::format("the grid needs {} of device memory, and {} is available; use "
                               "fewer cells, {}or more devices",
                               format_gigabytes(needed), format_gigabytes(available),
                               model.problem.precision == Precision::double_ ? "precision = float, " : ""));
}

}  // namespace halocline
