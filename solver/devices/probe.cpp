#include "devices/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/thread/barrier.hpp>
#include <boost/thread/thread.hpp>
#include <chrono>
#include <deque>
#include <functional>
#include <limits>
#include <mutex>

#include "common/resources.hpp"
#include "common/text.hpp"
#include "devices/program.hpp"
#include "devices/query.hpp"

namespace halocline {
namespace {

constexpr int launches_per_thread = 100;
constexpr int fma_chains = 12;  // enough to hide an fma's latency, and few enough for 16 registers
constexpr std::uintmax_t max_source_bytes = 1 << 20;

// The minimum time of `run_count` runs, since the first also includes compilation and allocation.
double measure_min_seconds(const cl::CommandQueue& queue, int run_count, const std::function<void()>& enqueue) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < run_count; ++run) {
    const auto start = std::chrono::steady_clock::now();
    enqueue();
    queue.finish();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

// A buffer size that exceeds any cache, except on an emulator, where that would take minutes.
std::size_t get_buffer_bytes(const Device& device) {
  const std::uint64_t requested_bytes = device.kind == DeviceKind::emulator ? 1 << 16 : 1 << 28;
  return std::bit_floor(std::min({requested_bytes, device.max_buffer_bytes, device.memory_bytes / 8}));
}

// A CPU needs vectors to fill its lanes. Elsewhere, work-items do that.
int get_fma_width(const Device& device, Precision precision) {
  if (device.kind != DeviceKind::cpu) return 1;
  return std::min(16, device.vector_bytes / (precision == Precision::single ? 4 : 8));
}

std::string generate_fma_kernels(const Device& device) {
  const auto kernel = [&](Precision precision) {
    const int width = get_fma_width(device, precision);
    return fmt::format("FMA_KERNEL(fma_{0}, {0}{1}, {2})\n", precision_name(precision),
                       width > 1 ? fmt::to_string(width) : "", fma_chains);
  };
  return kernel(Precision::single) +
         (device.has_double ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" + kernel(Precision::double_) : "");
}

// One device under test. Its first failure is recorded, and all later operations on it are skipped.
class DeviceBenchmark {
 public:
  DeviceBenchmark(const Device& device, const std::string& source) : device_(device) {
    result_.failure = device.unusable;
    run_unless_failed([&] {
      context_ = cl::Context(handle(device_));
      program_ = build_program(context_, device_, source + generate_fma_kernels(device_), Precision::single);
    });
  }

  // Any number of threads may call this at once.
  void launch_empty_kernels(cl_uint thread) {
    run_unless_failed([&] {
      const cl::CommandQueue queue(context_);
      const cl::Kernel do_nothing(program_, "do_nothing");
      std::vector<cl::Event> launches(launches_per_thread);
      for (cl::Event& done : launches)
        launch(queue, device_, do_nothing, cl::NDRange(1), cl::NullRange, nullptr, &done);
      const bool has_marker = round_trip_marker(queue, thread) == thread;
      const auto completed = std::ranges::count(launches, CL_COMPLETE, [](const cl::Event& done) {
        return done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
      });
      if (!has_marker || completed != launches_per_thread) throw std::runtime_error("a launch did not complete");
      const std::lock_guard lock(mutex_);
      ++result_.threads;
      result_.completed_launches += launches_per_thread;
    });
  }

  DeviceProbe measure() {
    run_unless_failed([&] {
      const cl::CommandQueue queue(context_);
      const cl::Kernel do_nothing(program_, "do_nothing");
      result_.launch_seconds =
          measure_min_seconds(queue, launches_per_thread, [&] { launch(queue, device_, do_nothing, cl::NDRange(1)); });
      const std::size_t bytes = get_buffer_bytes(device_);
      const cl::Buffer buffer(context_, CL_MEM_READ_WRITE, bytes);
      measure_transfers(queue, buffer, bytes);
      measure_memory(queue, buffer, bytes);
      result_.float_fmas_per_second = measure_fma_rate(queue, buffer, Precision::single);
      if (device_.has_double) result_.double_fmas_per_second = measure_fma_rate(queue, buffer, Precision::double_);
    });
    return result_;
  }

 private:
  static constexpr int timed_run_count = 4;

  void run_unless_failed(const std::function<void()>& work) {
    if (const std::lock_guard lock(mutex_); !result_.failure.empty()) return;
    try {
      work();
    } catch (const std::exception& error) {
      const auto* opencl_error = dynamic_cast<const cl::Error*>(&error);
      const std::lock_guard lock(mutex_);
      result_.failure = opencl_error != nullptr ? describe(*opencl_error) : error.what();
    }
  }

  cl_uint round_trip_marker(const cl::CommandQueue& queue, cl_uint thread) {
    cl_uint marker = ~thread;
    const cl::Buffer buffer(context_, CL_MEM_COPY_HOST_PTR, sizeof marker, &marker);
    cl::Kernel write_marker(program_, "write_thread_index");
    write_marker.setArg(0, buffer);
    write_marker.setArg(1, thread);
    launch(queue, device_, write_marker, cl::NDRange(1));
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof marker, &marker);
    return marker;
  }

  void measure_transfers(const cl::CommandQueue& queue, const cl::Buffer& buffer, std::size_t bytes) {
    const cl::Buffer pinned(context_, CL_MEM_ALLOC_HOST_PTR, bytes);
    auto* host = static_cast<char*>(queue.enqueueMapBuffer(pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes));
    std::fill_n(host, bytes, 1);
    const auto rate = [&](const std::function<void()>& transfer) {
      return static_cast<double>(bytes) / measure_min_seconds(queue, timed_run_count, transfer);
    };
    result_.upload_bytes_per_second = rate([&] { queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, host); });
    result_.download_bytes_per_second = rate([&] { queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, host); });
    queue.enqueueUnmapMemObject(pinned, host);
  }

  void measure_memory(const cl::CommandQueue& queue, const cl::Buffer& source_buffer, std::size_t bytes) {
    const cl::Buffer target_buffer(context_, CL_MEM_READ_WRITE, bytes);
    cl::Kernel copy_words(program_, "copy_words");
    copy_words.setArg(0, source_buffer);
    copy_words.setArg(1, target_buffer);
    const cl::NDRange items(bytes / sizeof(cl_uint4));
    const double seconds =
        measure_min_seconds(queue, timed_run_count, [&] { launch(queue, device_, copy_words, items); });
    result_.memory_bytes_per_second = 2 * static_cast<double>(bytes) / seconds;
  }

  double measure_fma_rate(const cl::CommandQueue& queue, const cl::Buffer& sums, Precision precision) {
    const bool emulated = device_.kind == DeviceKind::emulator;
    const int width = get_fma_width(device_, precision);
    const int iteration_count = emulated ? 1 : 4096;
    const std::size_t items = emulated ? 1 : std::size_t{8192} * device_.compute_units / width;
    cl::Kernel kernel(program_, fmt::format("fma_{}", precision_name(precision)).c_str());
    kernel.setArg(0, sums);
    kernel.setArg(1, iteration_count);
    kernel.setArg(2, 0.5F);
    const double seconds =
        measure_min_seconds(queue, timed_run_count, [&] { launch(queue, device_, kernel, cl::NDRange(items)); });
    return static_cast<double>(items) * width * iteration_count * fma_chains / seconds;
  }

  const Device& device_;
  cl::Context context_;
  cl::Program program_;
  std::mutex mutex_;
  DeviceProbe result_;
};

// Each thread starts on another device, so that all devices are busy together.
void launch_from_every_core(std::deque<DeviceBenchmark>& benchmarks) {
  const unsigned cores = std::max(1U, boost::thread::hardware_concurrency());
  boost::barrier start(cores);
  boost::thread_group threads;
  for (unsigned thread = 0; thread < cores; ++thread) {
    threads.create_thread([&, thread] {
      start.wait();
      for (std::size_t i = 0; i < benchmarks.size(); ++i)
        benchmarks[(thread + i) % benchmarks.size()].launch_empty_kernels(thread);
    });
  }
  threads.join_all();
}

}  // namespace

std::vector<DeviceProbe> probe_devices(const std::vector<Device>& devices) {
  const std::string source =
      read_text_file(get_resource_directory() / "kernels/auxiliary/device_benchmark.cl", max_source_bytes);
  std::deque<DeviceBenchmark> benchmarks;
  for (const Device& device : devices) benchmarks.emplace_back(device, source);
  launch_from_every_core(benchmarks);
  // One at a time, since devices share the host's memory and buses.
  std::vector<DeviceProbe> results;
  for (DeviceBenchmark& benchmark : benchmarks) results.push_back(benchmark.measure());
  return results;
}

}  // namespace halocline
