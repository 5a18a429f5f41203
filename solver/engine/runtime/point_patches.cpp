#include "engine/runtime/point_patches.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "engine/abi.hpp"
#include "engine/runtime/device_memory.hpp"

namespace halocline {
namespace {

struct Cell {
  Index3 index{};
  Index slot = 0;
};

Index3 unflatten_index(const Grid& grid, Index flat_index) {
  return {flat_index % grid.cells[0], flat_index / grid.cells[0] % grid.cells[1],
          flat_index / grid.cells[0] / grid.cells[1]};
}

// The source cells in `box`, with their copies across periodic boundaries, sorted along the slab axis.
std::vector<Cell> find_source_cells(const Model& model, const Box& box) {
  const Problem& problem = model.problem;
  std::vector<Cell> cells;
  for (const Index flat_index : model.points.source_cells) cells.push_back({unflatten_index(problem.grid, flat_index)});
  for (int axis = 0; axis < problem.grid.dims; ++axis) {
    const Index period = problem.grid.cells[axis];
    const Index image_count = problem.periodic[axis] ? divide_up(box.extent(axis), period) : 0;
    std::vector<Cell> copies;
    for (const Cell& cell : cells) {
      for (Index image = -image_count; image <= image_count; ++image) {
        Cell copy = cell;
        copy.index[axis] += image * period;
        if (box.get_range(axis).contains(copy.index[axis])) copies.push_back(copy);
      }
    }
    cells = std::move(copies);
  }
  std::ranges::sort(cells, {}, [&](const Cell& cell) { return cell.index[problem.grid.dims - 1]; });
  return cells;
}

std::vector<Cell> find_probe_cells(const Model& model, const Box& box) {
  std::vector<Cell> cells;
  for (const Index flat_index : model.points.probe_cells) {
    const Index3 index = unflatten_index(model.problem.grid, flat_index);
    if (box.contains(index)) cells.push_back({index, std::ssize(cells)});
  }
  return cells;
}

// Groups `cells` by the bin of a coarse grid. Each bin becomes one patch.
std::map<Index3, std::vector<Cell>> cluster_cells(const std::vector<Cell>& cells, const ArrayLayout& layout) {
  const Index width = std::max<Index>(8, 2 * layout.halo);
  std::map<Index3, std::vector<Cell>> clusters;
  for (const Cell& cell : cells) {
    clusters[{cell.index[0] / width, cell.index[1] / width, cell.index[2] / width}].push_back(cell);
  }
  return clusters;
}

Box get_bounding_box(const std::vector<Cell>& cells) {
  Box box{cells[0].index, cells[0].index};
  for (const Cell& cell : cells) {
    for (int axis = 0; axis < 3; ++axis) {
      box.begin[axis] = std::min(box.begin[axis], cell.index[axis]);
      box.end[axis] = std::max(box.end[axis], cell.index[axis] + 1);
    }
  }
  return box;
}

}  // namespace

PointPatches::PointPatches(const DeviceContext& device_context, const cl::Program& program, const ArrayLayout& layout)
    : device_context_(device_context), advance_(program, "hc_advance_patches"), paste_(program, "hc_paste_patches") {
  const Model& model = device_context.model;
  const int dims = model.problem.grid.dims;
  const std::vector<Cell> sources = find_source_cells(model, layout.owned.grow(layout.halo, dims));
  const std::vector<Cell> probes = find_probe_cells(model, layout.owned);
  std::vector<hc_Patch> patches;
  std::vector<hc_Point> points;
  Index scratch = 0;

  const auto add_patch = [&](const Box& result, const std::vector<Cell>& probed) {
    const Box input_box = result.grow(layout.halo, dims);
    const auto find_slice = [&](Index slice) {
      return std::ranges::lower_bound(sources, slice, {}, [&](const Cell& cell) { return cell.index[layout.axis]; });
    };
    hc_Patch& patch =
        patches.emplace_back(to_abi(result), scratch, input_box.grow(model.problem.radius, dims).volume());
    patch.first_source = std::ssize(points);
    for (const Cell& cell :
         std::span(find_slice(input_box.begin[layout.axis]), find_slice(input_box.end[layout.axis]))) {
      if (input_box.contains(cell.index)) points.push_back({to_abi(cell.index), cell.slot});
    }
    patch.end_source = patch.first_probe = std::ssize(points);
    for (const Cell& cell : probed) points.push_back({to_abi(cell.index), cell.slot});
    patch.end_probe = std::ssize(points);
    scratch += patch.capacity * 2 * model.fields.written_count;
  };
  for (const auto& [bin, cells] : cluster_cells(sources, layout)) {
    const Box changed = get_bounding_box(cells).grow(layout.halo - model.problem.radius, dims).intersect(layout.owned);
    if (!changed.empty()) add_patch(changed, {});
  }
  source_patch_count_ = std::ssize(patches);
  for (const auto& [bin, cells] : cluster_cells(probes, layout)) add_patch(get_bounding_box(cells), cells);
  patch_count_ = std::ssize(patches);

  row_length_ = std::ssize(probes) * std::ssize(model.problem.get_output_names());
  patches_ = upload_values(device_context.queue, patches);
  points_ = upload_values(device_context.queue, points);
  scratch_ = device_context.allocate(scratch);
  reserve_samples(row_length_ > 0 ? 2 + 2 * initial_buffer_capacity / row_length_ : std::numeric_limits<int>::max());
}

void PointPatches::reserve_samples(Index step_count) {
  if (step_count <= sample_row_count_) return;
  sample_row_count_ = step_count;
  samples_ = device_context_.allocate(step_count * row_length_);
}

void PointPatches::advance(const FieldStorage& storage, const Pass& pass, bool samples_probes) {
  const Index patches = samples_probes ? patch_count_ : source_patch_count_;
  if (patches == 0) return;
  device_context_.launch(advance_, storage, {patches, get_auxiliary_group_size(device_context_.device), pass.row},
                         patches_, scratch_, cl_int{pass.substep_count}, points_, cl_int{pass.first_stage}, samples_,
                         pass.row / device_context_.model.stages.count(), row_length_);
}

void PointPatches::paste(const FieldStorage& storage, const Pass& pass, Range slices) {
  if (source_patch_count_ == 0) return;
  device_context_.launch(paste_, storage,
                         {source_patch_count_, get_auxiliary_group_size(device_context_.device), pass.row}, patches_,
                         scratch_, cl_int{pass.substep_count}, slices.begin, slices.end);
}

std::vector<double> PointPatches::read_samples(const std::vector<Index>& steps) const {
  if (steps.empty()) return {};
  std::vector<double> rows = read_reals(device_context_.queue, samples_, (steps.back() + 1) * row_length_,
                                        device_context_.model.problem.precision);
  auto destination = rows.begin();
  for (const Index step : steps) {
    const auto row = rows.begin() + step * row_length_;
    destination = row == destination ? row + row_length_ : std::copy_n(row, row_length_, destination);
  }
  rows.erase(destination, rows.end());
  return rows;
}

}  // namespace halocline
