// What the planner knows of a device.
#pragma once

#include <array>
#include <tuple>
#include <vector>

#include "devices/selection.hpp"
#include "engine/planning/kernel_config.hpp"

namespace halocline {

// A worker that a rank can provide. It is trivially copyable, so that ranks can exchange it as bytes.
struct WorkerSpec {
  std::array<char, 128> name{};
  int rank = 0;
  int device_index = 0;
  std::size_t host = 0;
  std::size_t hardware = 0;  // identifies the device on its host, regardless of which devices each rank sees
  bool is_cpu = false;       // each rank has its own cores of a CPU
  bool shares_host_memory = false;
  bool is_optional = false;          // `use = auto` selects it only for a speed-up or for its memory
  bool rounds_correctly = false;     // whether its arithmetic is correctly rounded
  double operations_per_second = 1;  // estimated
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  Sweep family = Sweep::plain;
  BlockingDepth depth;  // the cost model's choice for this device alone

  [[nodiscard]] bool is_same_model(const WorkerSpec& other) const { return name == other.name; }
  [[nodiscard]] bool shares_device_with(const WorkerSpec& other) const {
    return host == other.host && hardware == other.hardware;
  }
  // Workers with the same processor share its compute units.
  [[nodiscard]] auto get_processor_id() const { return std::tuple(host, hardware, is_cpu ? rank : 0); }
};

using WorkerSpecs = std::vector<WorkerSpec>;

WorkerSpecs describe_workers(const Model& model, const Selection& selection, int rank, Sweep sweep);

}  // namespace halocline
