// Usage: mpirun -n N random_repartition DEVICES CONFIG...
// Solves each config, and repartitions the grid at random after each batch. Rank 0 writes the final field u to
// CONFIG.field, the probes to CONFIG.probes, and each new split to CONFIG.splits.
#include <fmt/format.h>

#include <fstream>
#include <random>

#include "config/problem_reader.hpp"
#include "engine/simulation.hpp"
#include "mpi/host.hpp"
#include "mpi/launch.hpp"

namespace halocline {
namespace {

void solve(const std::string& config, const std::string& devices, const Machine& machine, Communicator& communicator) {
  const Problem problem = load_problem(config, {});
  Simulation simulation(
      problem, get_device_share(select_devices(machine, devices, problem.precision, {}), communicator), communicator);
  std::mt19937 generator(1);  // the same on every rank
  std::string probes;
  std::string splits;
  for (Progress progress; progress.termination == Progress::TerminationReason::running;) {
    progress = simulation.advance();
    for (const Row& row : progress.probes)
      probes += fmt::format("{} {} {}\n", row.step, row.time, fmt::join(row.values, " "));
    std::vector<double> shares;
    for (const DecompositionInfo::Worker& worker : simulation.get_estimate().decomposition.workers) {
      shares.push_back(static_cast<double>(1 + generator() % 9));
      splits += fmt::format("{}:{} ", worker.rank, worker.slices.begin);
    }
    splits += '\n';
    simulation.repartition(shares);
  }

  std::string field(problem.grid.cell_count() * sizeof(double), '\0');
  simulation.read("u", [&](int /*channel*/, Index first, std::span<const std::byte> values) {
    std::ranges::copy(values, std::as_writable_bytes(std::span(field)).subspan(first * sizeof(double)).begin());
  });
  if (communicator.rank() > 0) return;
  std::ofstream(config + ".field") << field;
  std::ofstream(config + ".probes") << probes;
  std::ofstream(config + ".splits") << splits;
}

}  // namespace
}  // namespace halocline

int main(int argc, char** argv) {
  const auto communicator = halocline::create_communicator();
  const halocline::Machine machine = halocline::discover_devices();
  for (int config = 2; config < argc; ++config) halocline::solve(argv[config], argv[1], machine, *communicator);
}
