#include "engine/tuning/tuning_session.hpp"

#include <cmath>

#include "engine/planning/kernel_selection.hpp"
#include "engine/planning/memory_estimate.hpp"
#include "engine/tuning/search_space.hpp"
#include "engine/tuning/tuning_cache.hpp"

namespace halocline {
namespace {

// Conservative estimates of the cost of switching the kernel config.
constexpr double switch_seconds = 0.005;
constexpr double cpu_build_seconds = 10;
constexpr double gpu_build_seconds = 25;
constexpr double cpu_copy_bytes_per_second = 2e9;
constexpr double gpu_copy_bytes_per_second = 20e9;

}  // namespace

TuningSession::TuningSession(const Model& model, std::filesystem::path directory)
    : model_(model), directory_(std::move(directory)) {}

std::map<int, KernelConfig> TuningSession::choose_initial_configs(const Decomposition& decomposition,
                                                                  const Selection& selection, int rank) {
  worker_states_.clear();
  tuner_.reset();
  const bool is_single_worker = decomposition.workers.size() == 1;
  std::map<int, KernelConfig> kernel_configs;
  for (int worker_index = 0; worker_index < std::ssize(decomposition.workers); ++worker_index) {
    const WorkerSpec& spec = decomposition.workers[worker_index];
    if (spec.rank != rank) continue;
    const Device& device = find_device(spec, selection);
    const KernelConfig default_config = kernel_configs[worker_index] =
        select_kernel_config(model_, device, spec.family, decomposition.depth);
    if (directory_.empty() || !model_.problem.engine.tile.empty() || spec.family == Sweep::plain) continue;

    const Range slices = decomposition.slices[worker_index];
    const std::filesystem::path file = directory_ / get_record_file_name(model_, device, default_config, slices);
    WorkerState& state =
        worker_states_[worker_index] = {device, default_config, slices, file, read_tuning_record(file)};
    const std::optional<KernelConfig>& cached_best = state.record.best;
    if (uses_cached_configs_ && cached_best &&
        SearchSpace(model_, device, default_config, slices).is_allowed(*cached_best) &&
        (is_single_worker ||
         (cached_best->depth == default_config.depth && cached_best->kernel == default_config.kernel))) {
      state.starts_from_cache = true;
      kernel_configs[worker_index] = *cached_best;
    }
    if (is_single_worker) tuner_.emplace(static_cast<TuningTarget&>(*this), kernel_configs[worker_index], state.record);
  }
  return kernel_configs;
}

bool TuningSession::uses_cached_config(int worker_index) const {
  return worker_states_.contains(worker_index) && worker_states_.at(worker_index).starts_from_cache;
}

void TuningSession::discard_cached_config(int worker_index) {
  uses_cached_configs_ = false;
  if (!uses_cached_config(worker_index)) return;
  // The configs that were rejected in its favour may still be faster than the default, so they are tried again.
  const WorkerState& state = worker_states_.at(worker_index);
  write_tuning_record(state.file, {{}, {state.record.best.value_or(state.default_config)}});
}

Index TuningSession::prepare_batch(WorkerGroup& worker_group, const Schedule& schedule) {
  if (!tuner_) return std::numeric_limits<int>::max();
  worker_group_ = &worker_group;
  const TimeSettings& time = model_.problem.time;
  // A steady state may end the run at any step, and an adaptive dt may shorten it.
  const double confidence = time.steady_tolerance ? 0 : schedule.is_variable() && !time.steps ? 0.25 : 1;
  const auto remaining_steps = static_cast<double>(schedule.last_step() - schedule.step());
  tuner_->prepare_batch(confidence * remaining_steps, time.wall_limit.value_or(INFINITY));
  return tuner_->get_max_batch_steps();
}

void TuningSession::record_batch(Index steps, double seconds) {
  if (tuner_) tuner_->record_batch(steps, seconds);
}

std::vector<KernelConfig> TuningSession::list_candidates(const KernelConfig& best) const {
  const WorkerState& state = worker_states_.at(0);
  return SearchSpace(model_, state.device, state.default_config, state.slices).list_neighbours(best);
}

TuningTarget::SwitchCost TuningSession::estimate_switch_cost(const KernelConfig& kernel_config) const {
  const WorkerState& state = worker_states_.at(0);
  const bool is_gpu = state.device.kind == DeviceKind::gpu;
  SwitchCost cost{0, switch_seconds};
  worker_group_->for_each_worker([&](Worker& worker, int /*worker_index*/) {
    cost.build_seconds = worker.count_required_builds(kernel_config) * (is_gpu ? gpu_build_seconds : cpu_build_seconds);
    if (worker.can_reuse_buffers(kernel_config)) return;
    const double rate = is_gpu ? gpu_copy_bytes_per_second : cpu_copy_bytes_per_second;
    cost.switch_seconds += static_cast<double>(get_slab_bytes(model_, kernel_config.depth, state.slices)) / rate;
  });
  return cost;
}

bool TuningSession::switch_kernel(const KernelConfig& kernel_config) {
  return worker_group_->switch_kernel(kernel_config);
}

void TuningSession::save_record(const TuningRecord& record) { write_tuning_record(worker_states_.at(0).file, record); }

}  // namespace halocline
