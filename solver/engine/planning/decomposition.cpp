#include "engine/planning/decomposition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>

#include "engine/planning/memory_estimate.hpp"

namespace halocline {
namespace {

// The model in docs/parallel.md.
constexpr double exchange_seconds = 150e-6;
constexpr double exchange_bytes_per_second = 7e9;
// By dimension: the operations that a GPU can execute during the memory traffic of one float cell update.
constexpr std::array min_operations{4, 16, 48};
// The speed-up that an added device must give. Estimates are less reliable between different device models.
constexpr double min_speedup_same_model = 1.02;
constexpr double min_speedup_other_model = 1.1;

// Any depth suits a CPU, but a GPU's registers limit its depth.
BlockingDepth get_common_depth(const WorkerSpecs& workers) {
  const bool any_gpu = std::ranges::contains(workers, Sweep::gpu, &WorkerSpec::family);
  int steps = std::numeric_limits<int>::max();
  for (const WorkerSpec& worker : workers) {
    if (!any_gpu || worker.family != Sweep::cpu) steps = std::min(steps, worker.depth.steps);
  }
  return {steps};
}

std::vector<double> estimate_speeds(const WorkerSpecs& workers) {
  std::map<decltype(WorkerSpec().get_processor_id()), int> worker_counts;
  for (const WorkerSpec& worker : workers) ++worker_counts[worker.get_processor_id()];
  std::vector<double> speeds;
  for (const WorkerSpec& worker : workers)
    speeds.push_back(worker.operations_per_second / worker_counts[worker.get_processor_id()]);
  return speeds;
}

class Planner {
 public:
  Planner(const Model& model, const WorkerSpecs& specs)
      : model_(model), problem_(model.problem), slice_count_(problem_.grid.slice_count()), specs_(specs) {
    for (const WorkerSpec& spec : specs) is_selected_.push_back(!spec.is_optional);
  }

  Decomposition decompose() {
    choose_workers();
    result_.workers = get_selected_workers();
    weights_ = get_shares().empty() ? estimate_speeds(result_.workers) : get_shares();
    remove_excess_workers();
    result_.depth = get_common_depth(result_.workers);
    limit_depth_by_slab_size();
    limit_depth_by_memory();
    result_.max_slice_counts = get_slice_capacities(model_, result_.workers, result_.depth);
    result_.slices = result_.split(model_, weights_);
    split_oversized_slabs();
    result_.uses_load_balancing =
        get_shares().empty() && std::ranges::any_of(result_.workers, [&](const WorkerSpec& worker) {
          return !worker.shares_device_with(result_.workers[0]);
        });
    if (!std::ranges::all_of(result_.workers, [&](const WorkerSpec& worker) { return is_bit_compatible(worker); })) {
      result_.notes.emplace_back(
          "the devices are different models and round some of this problem's arithmetic differently, so "
          "the last bits depend on the split");
    }
    return result_;
  }

 private:
  [[nodiscard]] const std::vector<double>& get_shares() const { return problem_.devices.shares; }

  [[nodiscard]] WorkerSpecs get_selected_workers() const {
    WorkerSpecs workers;
    for (std::size_t n = 0; n < specs_.size(); ++n) {
      if (is_selected_[n]) workers.push_back(specs_[n]);
    }
    return workers;
  }

  [[nodiscard]] bool is_bit_compatible(const WorkerSpec& spec) const {
    return spec.is_same_model(specs_[0]) || (model_.is_portable && spec.rounds_correctly && specs_[0].rounds_correctly);
  }

  void choose_workers() {
    const auto select_if = [&](auto predicate) {
      for (std::size_t n = 0; n < specs_.size(); ++n) {
        if (!is_selected_[n] && predicate(specs_[n])) is_selected_[n] = true;
      }
    };
    if (!get_shares().empty()) {
      select_if([&](const WorkerSpec& /*any*/) { return get_selected_workers().size() < get_shares().size(); });
      if (get_selected_workers().size() == get_shares().size()) return;
      throw InputError(problem_.devices.shares_where,
                       fmt::format("there are {} shares for {} worker(s); give one share per worker, or name the "
                                   "workers in devices.use",
                                   get_shares().size(), get_selected_workers().size()));
    }
    select_faster_devices();
    const auto adds_needed_memory = [&](const WorkerSpec& spec) {
      return can_hold_slab(spec) &&
             !find_fitting_depth(model_, get_selected_workers(), get_common_depth(get_selected_workers()));
    };
    select_if([&](const WorkerSpec& spec) { return is_bit_compatible(spec) && adds_needed_memory(spec); });
    select_if(adds_needed_memory);
  }

  // Selects the prefix of `specs_` with the lowest modelled step time, subject to the minimum speed-ups.
  void select_faster_devices() {
    std::vector<bool> best = is_selected_;
    double min_seconds = estimate_step_seconds(get_selected_workers());
    for (std::size_t n = 0; n < specs_.size(); ++n) {
      if (is_selected_[n] || !is_bit_compatible(specs_[n]) || !can_hold_slab(specs_[n])) continue;
      is_selected_[n] = true;
      const double seconds = estimate_step_seconds(get_selected_workers());
      const double min_speedup = specs_[n].is_same_model(specs_[0]) ? min_speedup_same_model : min_speedup_other_model;
      if (seconds * min_speedup > min_seconds) continue;
      min_seconds = seconds;
      best = is_selected_;
    }
    is_selected_ = best;
  }

  [[nodiscard]] double estimate_step_seconds(const WorkerSpecs& workers) const {
    const std::vector<double> speeds = estimate_speeds(workers);
    const double speed = std::reduce(speeds.begin(), speeds.end());
    const BlockingDepth depth = get_common_depth(workers);
    const double operations =
        std::max(min_operations.at(problem_.grid.dims - 1), model_.problem.plugin.get_stencil_hook().operations) *
        static_cast<double>(model_.real_bytes()) / 4;
    double substep_seconds = static_cast<double>(problem_.grid.cell_count()) * operations / speed;
    if (workers.size() > 1) {
      const int neighbour_count = workers.size() > 2 || problem_.periodic[problem_.grid.dims - 1] ? 2 : 1;
      const double bytes = neighbour_count * BufferBytes(model_, depth).per_slice *
                           static_cast<double>(depth.get_halo_width(model_) * model_.fields.prognostic_count);
      // The transfer overlaps the computation.
      const int substep_count = depth.get_substep_count(model_);
      substep_seconds = std::max(substep_seconds, bytes / exchange_bytes_per_second / substep_count) +
                        exchange_seconds / substep_count;
    }
    return substep_seconds * model_.stages.count();
  }

  [[nodiscard]] bool can_hold_slab(const WorkerSpec& spec) const {
    return get_slice_capacities(model_, {spec}, {0})[0] >= get_min_slab_thickness(model_, {0});
  }

  // Removes workers, last first, until each can have `radius` slices. Every rank keeps at least one.
  void remove_excess_workers() {
    WorkerSpecs& workers = result_.workers;
    const Index requested_count = std::ssize(workers);
    const Index max_count = std::max<Index>(1, slice_count_ / get_min_slab_thickness(model_, {0}));
    for (Index n = requested_count - 1; n > 0 && std::ssize(workers) > max_count; --n) {
      if (workers[n].rank != workers[n - 1].rank) continue;
      workers.erase(workers.begin() + n);
      weights_.erase(weights_.begin() + n);
    }
    if (std::ssize(workers) > max_count) {
      throw InputError(problem_.grid_where,
                       fmt::format("the grid's slowest axis has room for {} rank(s), not {}; start "
                                   "fewer ranks",
                                   max_count, workers.size()));
    }
    if (std::ssize(workers) < requested_count) {
      result_.notes.push_back(
          fmt::format("the grid is too thin for {} workers, so it uses {}", requested_count, workers.size()));
    }
  }

  void limit_depth_by_slab_size() {
    const BlockingDepth requested_depth = result_.depth;
    const Index workers = std::ssize(result_.workers);
    if (workers == 1) return;
    Index min_thickness = slice_count_ / workers;
    if (!get_shares().empty()) {
      const Decomposition unlimited{result_.workers, {}, std::vector(workers, slice_count_), {0}, false, {}};
      min_thickness = std::ranges::min(unlimited.split(model_, weights_), {}, &Range::size).size();
    }
    if (min_thickness >= requested_depth.get_halo_width(model_)) return;
    result_.depth.steps = static_cast<int>(min_thickness / (Index{problem_.radius} * model_.stages.count()));
    result_.notes.push_back(fmt::format("a slab is only {} cell(s) thick, so a pass fuses {} step(s) instead of {}",
                                        min_thickness, std::max(1, result_.depth.steps), requested_depth.steps));
  }

  void limit_depth_by_memory() {
    const std::optional<BlockingDepth> depth = find_fitting_depth(model_, result_.workers, result_.depth);
    if (!depth) throw_memory_error(model_, result_.workers, result_.depth);
    if (*depth == result_.depth) return;
    result_.notes.push_back(fmt::format("device memory is insufficient, so a pass fuses {} step(s) instead of {}",
                                        std::max(1, depth->steps), result_.depth.steps));
    result_.depth = *depth;
  }

  // Splits a slab that exceeds its device's largest buffer among several workers on that device.
  void split_oversized_slabs() {
    const Decomposition unsplit = result_;
    result_.workers.clear();
    result_.slices.clear();
    result_.max_slice_counts.clear();
    for (std::size_t n = 0; n < unsplit.workers.size(); ++n) {
      const WorkerSpec& worker = unsplit.workers[n];
      const Range slices = unsplit.slices[n];
      const Index slices_per_buffer =
          BufferBytes(model_, unsplit.depth).get_slice_capacity(static_cast<double>(worker.max_buffer_bytes));
      const Index part_count = divide_up(slices.size(), slices_per_buffer);
      for (const Range& part :
           partition(slices.size(), std::vector<PartitionConstraint>(part_count, {1, slices_per_buffer}), 1)) {
        result_.workers.push_back(worker);
        result_.slices.push_back({slices.begin + part.begin, slices.begin + part.end});
        result_.max_slice_counts.push_back(
            std::min(slices_per_buffer, divide_up(unsplit.max_slice_counts[n], part_count)));
      }
      if (part_count > 1) {
        result_.notes.push_back(fmt::format("a field is larger than the largest buffer of {}, so {} workers share it",
                                            worker.name.data(), part_count));
      }
    }
  }

  const Model& model_;
  const Problem& problem_;
  Index slice_count_;
  const WorkerSpecs& specs_;
  std::vector<bool> is_selected_;
  std::vector<double> weights_;
  Decomposition result_;
};

}  // namespace

std::vector<Range> Decomposition::split(const Model& model, const std::vector<double>& speeds) const {
  const Index count = model.problem.grid.slice_count();
  if (workers.size() == 1) return {{0, count}};
  std::vector<PartitionConstraint> constraints;
  const double fastest = std::ranges::max(speeds);
  for (std::size_t n = 0; n < workers.size(); ++n)
    constraints.push_back({std::max(speeds[n] / fastest, 1e-18), max_slice_counts[n]});
  return partition(count, constraints, get_min_slab_thickness(model, depth));
}

Decomposition decompose_grid(const Model& model, const std::vector<WorkerSpec>& specs) {
  return Planner(model, specs).decompose();
}

}  // namespace halocline
