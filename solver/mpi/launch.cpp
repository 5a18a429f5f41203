#include "mpi/launch.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "common/error.hpp"
#include "devices/quirks.hpp"
#include "mpi/host.hpp"
#include "mpi/module.hpp"

namespace halocline {
namespace {

std::string_view read_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Step IDs from here on denote the batch script, salloc's interactive shell and the like, which are single processes.
constexpr std::uint64_t first_special_slurm_step = 0xfffffff0;

// 0 if the variable is not set.
std::uint64_t read_integer_variable(const char* name) {
  const std::string_view text = read_variable(name);
  std::uint64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::unique_ptr<Communicator> load_mpi_communicator() {
  const std::filesystem::path executable_directory = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const auto& directory : {executable_directory, executable_directory.parent_path() / "lib/halocline"}) {
    const std::filesystem::path path = directory / "libhalocline_mpi.so";
    if (!std::filesystem::exists(path)) continue;
    // Open MPI's own plugins look up its symbols globally.
    void* const library = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL);
    void* const entry_point = library != nullptr ? dlsym(library, "halocline_create_mpi_communicator") : nullptr;
    if (entry_point == nullptr) throw SystemError(fmt::format("{}; install Open MPI on every host", dlerror()));
    return std::unique_ptr<Communicator>(reinterpret_cast<decltype(&halocline_create_mpi_communicator)>(entry_point)());
  }
  throw InputError({"solver"},
                   "it was built without MPI, or its libhalocline_mpi.so is missing; install libopenmpi-dev and build "
                   "it again, or leave out mpirun");
}

}  // namespace

// Open MPI's ranks find each other through PMIx, under its own mpirun and under `srun --mpi=pmix`.
bool is_started_by_mpirun() { return !read_variable("PMIX_RANK").empty(); }

std::unique_ptr<Communicator> create_communicator() {
  if (!is_started_by_mpirun()) {
    if (read_variable("PMI_SIZE").empty() || read_variable("PMI_SIZE") == "1") return std::make_unique<Communicator>();
    throw InputError({"solver"},
                     "this launcher would make every process solve the whole problem; use Open MPI's mpirun, or "
                     "srun --mpi=pmix");
  }
  auto communicator =
      read_variable("OMPI_COMM_WORLD_SIZE") == "1" ? std::make_unique<Communicator>() : load_mpi_communicator();
  configure_drivers_for_rank(communicator->rank(), get_core_share(*communicator));
  return communicator;
}

// SLURM_NTASKS and SLURM_PROCID are also set in a batch script. Only srun sets SLURM_STEP_NUM_TASKS.
void reject_independent_tasks(const Communicator& communicator) {
  // mpirun starts its daemons with srun, and its ranks inherit the variables of that step.
  if (communicator.count() > 1 || !read_variable("OMPI_COMM_WORLD_SIZE").empty()) return;
  const std::uint64_t task_count = read_integer_variable("SLURM_STEP_NUM_TASKS");
  if (task_count <= 1 || read_integer_variable("SLURM_STEP_ID") >= first_special_slurm_step) return;
  // In `srun --pty bash`, only task 0 has the terminal and runs what the user types.
  if (!read_variable("SLURM_PTY_PORT").empty() && read_integer_variable("SLURM_PROCID") == 0) return;
  throw InputError({"solver"}, fmt::format("each of srun's {} tasks would solve the whole problem; use srun --mpi=pmix "
                                           "or Open MPI's mpirun to split one run, or srun --ntasks=1",
                                           task_count));
}

}  // namespace halocline
