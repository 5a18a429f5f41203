// Allocates device buffers and pinned host memory, and transfers small arrays.
#pragma once

#include <CL/opencl.hpp>
#include <span>

#include "common/grid.hpp"
#include "devices/device.hpp"

namespace halocline {

// The buffer holds zeros by the time that `queue` runs its next command.
cl::Buffer allocate_buffer(const cl::CommandQueue& queue, const Device& device, std::size_t bytes);

// A read-only copy of `values`, which may be empty.
template <typename Value>
cl::Buffer upload_values(const cl::CommandQueue& queue, std::vector<Value> values) {
  if (values.empty()) values.emplace_back();
  return {queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(Value),
          values.data()};
}

inline Precision get_highest_precision(const Device& device) {
  return device.has_double ? Precision::double_ : Precision::single;
}

// Blocking transfers between doubles on the host and values of `precision` on the device.
cl::Buffer upload_reals(const cl::CommandQueue& queue, const std::vector<double>& values, Precision precision);
void write_reals(const cl::CommandQueue& queue, const cl::Buffer& buffer, const std::vector<double>& values,
                 Precision precision);
std::vector<double> read_reals(const cl::CommandQueue& queue, const cl::Buffer& buffer, Index count,
                               Precision precision);

// Page-locked host memory, which the device reads and writes at the full bandwidth of the bus.
class PinnedMemory {
 public:
  PinnedMemory(cl::CommandQueue queue, std::size_t bytes);
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;
  ~PinnedMemory();

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  std::span<std::byte> bytes_;
};

}  // namespace halocline
