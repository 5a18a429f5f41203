#include "engine/runtime/device_memory.hpp"

#include <sys/mman.h>

#include <atomic>
#include <cstdlib>
#include <memory>

namespace halocline {
namespace {

constexpr Index huge_page_bytes = 2 << 20;

// Huge pages raise a CPU's streaming bandwidth. Buffers start at staggered offsets in them, since otherwise the same
// cell of every array would map to one cache set.
cl::Buffer allocate_in_huge_pages(const cl::Context& context, std::size_t bytes) {
  static std::atomic<std::size_t> count = 0;
  const std::size_t stagger = count++ % 16 * (8192 + 640);
  const auto allocated_bytes = static_cast<std::size_t>(round_up(static_cast<Index>(bytes + stagger), huge_page_bytes));
  std::unique_ptr<void, decltype(&std::free)> pages(std::aligned_alloc(huge_page_bytes, allocated_bytes), std::free);
  if (!pages) throw cl::Error(CL_OUT_OF_HOST_MEMORY, "allocating a buffer");
#ifdef MADV_HUGEPAGE
  madvise(pages.get(), allocated_bytes, MADV_HUGEPAGE);
#endif
  cl::Buffer buffer(context, CL_MEM_USE_HOST_PTR, bytes, static_cast<std::byte*>(pages.get()) + stagger);
  buffer.setDestructorCallback([](cl_mem /*buffer*/, void* memory) { decltype(pages)(memory, std::free).reset(); },
                               pages.release());
  return buffer;
}

template <typename Real>
std::vector<double> read_as(const cl::CommandQueue& queue, const cl::Buffer& buffer, Index count) {
  std::vector<Real> values(count);
  if (count > 0) queue.enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(Real), values.data());
  return {values.begin(), values.end()};
}

template <typename Real>
void write_as(const cl::CommandQueue& queue, const cl::Buffer& buffer, const std::vector<double>& values) {
  const std::vector<Real> rounded(values.begin(), values.end());
  queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, rounded.size() * sizeof(Real), rounded.data());
}

}  // namespace

cl::Buffer allocate_buffer(const cl::CommandQueue& queue, const Device& device, std::size_t bytes) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const cl_uint4 zeros{};
  bytes = round_up(std::max<Index>(1, static_cast<Index>(bytes)), sizeof zeros);
  cl::Buffer buffer = device.kind == DeviceKind::cpu && bytes >= huge_page_bytes / 2
                          ? allocate_in_huge_pages(context, bytes)
                          : cl::Buffer(context, 0, bytes);
  queue.enqueueFillBuffer(buffer, zeros, 0, bytes);
  return buffer;
}

cl::Buffer upload_reals(const cl::CommandQueue& queue, const std::vector<double>& values, Precision precision) {
  if (precision == Precision::double_) return upload_values(queue, values);
  return upload_values(queue, std::vector<float>(values.begin(), values.end()));
}

void write_reals(const cl::CommandQueue& queue, const cl::Buffer& buffer, const std::vector<double>& values,
                 Precision precision) {
  (precision == Precision::double_ ? write_as<double> : write_as<float>)(queue, buffer, values);
}

std::vector<double> read_reals(const cl::CommandQueue& queue, const cl::Buffer& buffer, Index count,
                               Precision precision) {
  return (precision == Precision::double_ ? read_as<double> : read_as<float>)(queue, buffer, count);
}

PinnedMemory::PinnedMemory(cl::CommandQueue queue, std::size_t bytes)
    : queue_(std::move(queue)),
      buffer_(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR, bytes),
      bytes_(static_cast<std::byte*>(queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes)),
             bytes) {}

// The C functions do not throw. An earlier call has already reported any failure that affects the results.
PinnedMemory::~PinnedMemory() {
  clEnqueueUnmapMemObject(queue_(), buffer_(), bytes_.data(), 0, nullptr, nullptr);
  clFinish(queue_());
}

}  // namespace halocline
