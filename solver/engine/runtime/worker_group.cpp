#include "engine/runtime/worker_group.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "devices/program.hpp"
#include "devices/query.hpp"
#include "engine/comm/field_gather.hpp"

namespace halocline {

const Device& find_device(const WorkerSpec& spec, const Selection& selection) {
  return *std::ranges::find(selection.devices, spec.device_index, &Device::index);
}

void run_on_device(const WorkerSpec& spec, const std::function<void()>& task) {
  try {
    task();
  } catch (const cl::Error& error) {
    throw SystemError(fmt::format("device {} ({}): {}", spec.device_index, spec.name.data(), describe(error)));
  }
}

std::vector<double> get_busy_seconds(const std::vector<StepBatchResult>& results) {
  std::vector<double> seconds(results.size());
  std::ranges::transform(results, seconds.begin(), &StepBatchResult::busy_seconds);
  return seconds;
}

WorkerGroup::WorkerGroup(const Model& model, Decomposition decomposition, const Selection& selection,
                         Communicator& communicator, const std::map<int, KernelConfig>& kernel_configs)
    : model_(model),
      decomposition_(std::move(decomposition)),
      communicator_(communicator),
      first_index_(static_cast<int>(std::ranges::find(decomposition_.workers, communicator.rank(), &WorkerSpec::rank) -
                                    decomposition_.workers.begin())),
      workers_(std::ranges::count(decomposition_.workers, communicator.rank(), &WorkerSpec::rank)),
      thread_pool_(static_cast<int>(workers_.size()), [this] {
        for (const auto& channel : channels_) channel->interrupt();
      }) {
  const std::vector<Neighbours> neighbours = connect_workers();
  const std::span specs = std::span(decomposition_.workers).subspan(first_index_, workers_.size());
  // Ranks on one CPU copy halos with the cores that compute, so sweeping the edges first would only repeat work.
  const bool ranks_share_cpu =
      communicator.count() > 1 && std::ranges::all_of(decomposition_.workers, [&](const WorkerSpec& spec) {
        return spec.is_cpu && spec.shares_device_with(decomposition_.workers[0]);
      });
  // The first worker on each device creates the context, and the others share it.
  const auto find_context_owner = [&](int thread_index) {
    return std::ranges::find(specs, specs[thread_index].device_index, &WorkerSpec::device_index) - specs.begin();
  };
  std::vector<cl::Context> contexts(workers_.size());
  thread_pool_.run([&](int thread_index) {
    const WorkerSpec& spec = specs[thread_index];
    if (find_context_owner(thread_index) == thread_index)
      run_on_device(spec, [&] { contexts[thread_index] = cl::Context(handle(find_device(spec, selection))); });
  });
  thread_pool_.run([&](int thread_index) {
    const int worker_index = first_index_ + thread_index;
    run_on_device(specs[thread_index], [&] {
      workers_[thread_index] = std::make_unique<Worker>(
          model, find_device(specs[thread_index], selection), contexts[find_context_owner(thread_index)],
          kernel_configs.at(worker_index), neighbours[worker_index],
          SteppingOptions{.is_profiling = decomposition_.uses_load_balancing, .overlaps_exchange = !ranks_share_cpu});
      workers_[thread_index]->allocate(decomposition_.slices[worker_index]);
    });
  });
  if (decomposition_.workers.size() == 1) record_kernel_config();
}

void WorkerGroup::record_kernel_config() {
  decomposition_.depth = workers_.at(0)->kernel_config().depth;
  decomposition_.workers[0].family = workers_.at(0)->kernel_config().get_family();
}

bool WorkerGroup::switch_kernel(const KernelConfig& kernel_config) {
  bool has_succeeded = true;
  for_each_worker([&](Worker& worker, int /*worker_index*/) {
    try {
      worker.switch_kernel(kernel_config);
    } catch (const KernelConfigError&) {
      has_succeeded = false;
    }
  });
  record_kernel_config();
  return has_succeeded;
}

std::vector<Neighbours> WorkerGroup::connect_workers() {
  const std::vector<WorkerSpec>& specs = decomposition_.workers;
  const int count = static_cast<int>(specs.size());
  const bool is_ring = count > 1 && model_.problem.periodic[model_.problem.grid.dims - 1];
  std::vector<Neighbours> neighbours(count);
  const auto store = [&](std::unique_ptr<MessageChannel> end) { return channels_.emplace_back(std::move(end)).get(); };
  for (int low = 0; low < (is_ring ? count : count - 1); ++low) {
    const int high = (low + 1) % count;
    const int tag = field_gather_tag + 1 + low;
    if (specs[low].rank == communicator_.rank() && specs[high].rank == communicator_.rank()) {
      auto [low_end, high_end] = create_thread_channel();
      const bool shares_context = specs[low].device_index == specs[high].device_index;
      neighbours[low][1] = {store(std::move(low_end)), shares_context};
      neighbours[high][0] = {store(std::move(high_end)), shares_context};
    } else if (specs[low].rank == communicator_.rank()) {
      neighbours[low][1].channel = store(communicator_.open_channel(specs[high].rank, tag));
    } else if (specs[high].rank == communicator_.rank()) {
      neighbours[high][0].channel = store(communicator_.open_channel(specs[low].rank, tag));
    }
  }
  return neighbours;
}

void WorkerGroup::for_each_worker(const std::function<void(Worker&, int)>& task) {
  thread_pool_.run([&](int thread_index) {
    const int worker_index = first_index_ + thread_index;
    run_on_device(decomposition_.workers[worker_index], [&] { task(*workers_[thread_index], worker_index); });
  });
}

bool WorkerGroup::is_true_for_any_worker(const std::function<bool(Worker&)>& predicate) {
  return std::ranges::contains(
      gather_results([&](Worker& worker, int /*worker_index*/) { return predicate(worker) ? 1 : 0; }), 1);
}

std::vector<StepBatchResult> WorkerGroup::advance(const StepBatch& batch) {
  return gather_results([&](Worker& worker, int /*worker_index*/) { return worker.advance(batch); });
}

void WorkerGroup::read(FieldSelector selector, const FieldSink& sink) {
  const auto read_local = [&](const FieldSink& local_sink) {
    for_each_worker([&](Worker& worker, int /*worker_index*/) { worker.read(selector, local_sink); });
  };
  gather_field(communicator_, read_local, sink);
}

std::optional<Index> WorkerGroup::find_non_finite(FieldSelector selector) {
  const auto search = [&](Worker& worker, int /*worker_index*/) { return worker.find_non_finite(selector); };
  for (const std::optional<Index>& cell : gather_results(search)) {
    if (cell) return cell;
  }
  return std::nullopt;
}

void WorkerGroup::reallocate(const std::vector<Range>& slices) {
  decomposition_.slices = slices;
  for_each_worker([&](Worker& worker, int worker_index) { worker.allocate(slices[worker_index]); });
}

void WorkerGroup::repartition(const std::vector<Range>& slices) {
  decomposition_.slices = slices;
  for_each_worker([&](Worker& worker, int worker_index) { worker.reallocate(slices[worker_index]); });
}

}  // namespace halocline
