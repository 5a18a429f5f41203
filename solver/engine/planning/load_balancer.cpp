#include "engine/planning/load_balancer.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

namespace halocline {
namespace {

constexpr double min_speedup = 1.05;           // a smaller speed-up is within the timing noise
constexpr double interval_to_cost_ratio = 50;  // repartitioning then takes at most 2% of the run time
constexpr double minor_fraction = 0.05;
constexpr Index large_cell_count = Index{1} << 24;  // on a smaller grid, `use = all` is assumed to be a test

using Processor = decltype(WorkerSpec().get_processor_id());

// For each worker, the sum of `value` over all workers on the same processor.
std::vector<double> sum_by_processor(const Decomposition& decomposition,
                                     const std::function<double(std::size_t worker)>& value) {
  std::map<Processor, double> sums;
  for (std::size_t n = 0; n < decomposition.workers.size(); ++n)
    sums[decomposition.workers[n].get_processor_id()] += value(n);
  std::vector<double> worker_sums;
  for (const WorkerSpec& worker : decomposition.workers) worker_sums.push_back(sums[worker.get_processor_id()]);
  return worker_sums;
}

double estimate_max_seconds(const Decomposition& decomposition, const std::vector<Range>& slices,
                            const std::vector<double>& speeds) {
  const std::vector<double> speed = sum_by_processor(decomposition, [&](std::size_t n) { return speeds[n]; });
  return std::ranges::max(
      sum_by_processor(decomposition, [&](std::size_t n) { return static_cast<double>(slices[n].size()) / speed[n]; }));
}

}  // namespace

std::vector<double> compute_speeds(const Decomposition& decomposition, const std::vector<double>& busy_seconds,
                                   double elapsed_seconds) {
  // Workers on one processor run in turn or concurrently, so their summed time is capped at `elapsed_seconds`.
  const std::vector<double> seconds = sum_by_processor(decomposition, [&](std::size_t n) { return busy_seconds[n]; });
  const std::vector<double> slices = sum_by_processor(
      decomposition, [&](std::size_t n) { return static_cast<double>(decomposition.slices[n].size()); });
  const std::vector<double> worker_counts = sum_by_processor(decomposition, [](std::size_t /*any*/) { return 1; });
  std::vector<double> speeds;
  for (std::size_t n = 0; n < decomposition.workers.size(); ++n) {
    speeds.push_back(slices[n] / worker_counts[n] / std::max(std::min(seconds[n], elapsed_seconds), 1e-9));
  }
  // A much slower device adds little, and its halo exchanges would delay the others, so it gets half its load.
  const double fastest = std::ranges::max(speeds);
  for (double& speed : speeds) speed *= speed < minor_fraction * fastest ? 0.5 : 1;
  return speeds;
}

bool can_exclude_last_worker(const Model& model, const Decomposition& decomposition) {
  const Grid& grid = model.problem.grid;
  if (!decomposition.uses_load_balancing || model.problem.devices.use != "all" || decomposition.workers.back().rank > 0)
    return false;
  const Index capacity = std::reduce(decomposition.max_slice_counts.begin(), decomposition.max_slice_counts.end() - 1);
  return grid.cell_count() >= large_cell_count && capacity >= grid.slice_count() &&
         static_cast<double>(decomposition.slices.back().size()) <
             minor_fraction * static_cast<double>(grid.slice_count());
}

bool is_faster_without_last_worker(const Decomposition& decomposition, const std::vector<double>& busy_seconds,
                                   double elapsed_seconds) {
  const double growth =
      static_cast<double>(decomposition.slices.back().end) / static_cast<double>(decomposition.slices.back().begin);
  return *std::max_element(busy_seconds.begin(), busy_seconds.end() - 1) * growth * min_speedup < elapsed_seconds;
}

std::optional<std::vector<Range>> LoadBalancer::record_batch(const Model& model, const Decomposition& decomposition,
                                                             const std::vector<double>& busy_seconds,
                                                             double elapsed_seconds) {
  busy_seconds_.resize(busy_seconds.size());
  std::ranges::transform(busy_seconds_, busy_seconds, busy_seconds_.begin(), std::plus{});
  elapsed_seconds_ += elapsed_seconds;
  if (std::ranges::max(busy_seconds_) < rebalance_interval_seconds_) return std::nullopt;

  const std::vector<double> speeds =
      compute_speeds(decomposition, std::exchange(busy_seconds_, {}), std::exchange(elapsed_seconds_, 0));
  const std::vector<Range> target = decomposition.split(model, speeds);
  if (estimate_max_seconds(decomposition, target, speeds) * min_speedup >
      estimate_max_seconds(decomposition, decomposition.slices, speeds))
    return std::nullopt;
  std::vector<Range> next = move_boundaries_towards(decomposition.slices, target);
  return next != decomposition.slices ? std::optional(std::move(next)) : std::nullopt;
}

void LoadBalancer::record_repartition(double seconds) {
  rebalance_interval_seconds_ = std::max(rebalance_interval_seconds_, interval_to_cost_ratio * seconds);
}

}  // namespace halocline
