// A run that changes its variant keeps its bits, and a later run starts from what the tuner has found.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>
#include <set>

#include "common/containers.hpp"
#include "engine/driver/initial_state.hpp"
#include "engine/driver/step_batches.hpp"
#include "engine/driver/worker_setup.hpp"
#include "engine/planning/kernel_selection.hpp"
#include "engine/solve.hpp"
#include "engine/tuning/search_space.hpp"
#include "engine/tuning/tuning_cache.hpp"
#include "scratch_directory.hpp"

namespace halocline::test {
namespace {

struct Outcome {
  std::vector<std::byte> state;
  std::vector<double> probes, reductions;
};

std::string config_of(const std::string& plugin, const std::string& cells, const std::string& point,
                      const std::string& sourced, const std::string& rest) {
  return fmt::format(
      "plugin = {0}\n[grid]\ncells = {1}\n[time]\nsteps = 70\ndt = 0.1\n[initial]\nu = random(1)\n"
      "[source.s]\nfield = {3}\nat = {2}\nvalue = 1 + t\n[probe.p]\nat = {2}\n[engine]\nfuse = 4\n{4}",
      plugin, cells, point, sourced, rest);
}

// It does not compile for CPU tiles with a block of 7.
const std::string diffusion = R"(//@ field u
//@ parameter d
#if HC_BLOCK_SLICES == 7
#error
#endif
void update(CELL) { next(u) = u + dt * d * laplacian(u); }
real energy(CELL) { return u * u; }
)";
const std::string diffusion_config =
    config_of("test.cl", "45 37", "2.2 3.1", "u", "[parameters]\nd = 1\n[boundary]\nall = dirichlet(t)\n");

Outcome take_stretches(const Problem& problem, const std::vector<KernelConfig>& kernel_configs, bool switches) {
  const Model model(problem);
  const Selection selection = selection_for(problem);
  Communicator alone;
  TuningSession off(model, {});
  const std::unique_ptr<WorkerGroup> worker_group = create_worker_group(model, selection, alone, off);
  const double dt = load_state(model, *worker_group, nullptr).dt();
  Outcome outcome;
  double step = 0;
  for (const KernelConfig& kernel_config : kernel_configs) {
    if (switches) REQUIRE(worker_group->switch_kernel(kernel_config));
    StepBatch batch{7, {dt, 0.5, {}}, {1, 2, 3, 4, 5, 6, 7}, ReductionValues::Scope::all};
    for (const double last = step + 7; step < last; ++step) {
      for (const Stage& stage : model.stages.stencil)
        model.append_time_row((step + stage.time_offset) * dt, batch.time_table.time_rows);
    }
    model.append_time_row(step * dt, batch.time_table.time_rows);
    const StepBatchResult report = worker_group->advance(batch)[0];
    CHECK(report.faults == 0);
    append_range(outcome.probes, report.samples);
    append_range(outcome.reductions, report.reductions.values);
  }
  for (int array = 0; array < model.fields.prognostic_count; ++array) {
    worker_group->read({array}, [&](int /*channel*/, Index /*first*/, std::span<const std::byte> bytes) {
      append_range(outcome.state, bytes);
    });
  }
  return outcome;
}

void check_switching(const Problem& problem, const std::vector<KernelConfig>& kernel_configs) {
  const Outcome steady = take_stretches(problem, kernel_configs, false);
  const Outcome switched = take_stretches(problem, kernel_configs, true);
  REQUIRE(!steady.probes.empty());
  CHECK((switched.state == steady.state));
  CHECK(switched.probes == steady.probes);
  CHECK(switched.reductions == steady.reductions);
}

// The tuner's candidates around the variant that the cost model chooses for `family` at `steps` per pass.
std::vector<KernelConfig> list_candidates(const Problem& problem, Sweep family, int steps) {
  const Model model(problem);
  const Device device = selection_for(problem).devices[0];
  const KernelConfig centre = select_kernel_config(model, device, family, {steps});
  return SearchSpace(model, device, centre, {0, problem.grid.slice_count()}).list_neighbours(centre);
}

Sweep get_default_family(const Problem& problem) {
  return choose_family(Model(problem), selection_for(problem).devices[0], Sweep::automatic);
}

struct SwitchingCase {
  const char* description;
  Problem problem;
  std::vector<int> depths;  // steps per pass, in order of use; 0 selects the plain sweep
};

std::vector<SwitchingCase> make_switching_cases() {
  const std::string heat = "[parameters]\nalpha = 1\n[boundary]\nall = dirichlet(t)\n";
  const std::string wave_3d =
      "[parameters]\nc = 1 + random(2)\n[boundary]\nall = periodic\nxmin = dirichlet(0)\nxmax = absorbing(3)\n";
  const std::string wave_2d = "[parameters]\nc = 1\n[boundary]\nall = periodic\n";
  const std::string rate = "[parameters]\nd = random(2)\n[boundary]\nall = periodic\n";
  const std::string rate_plugin =
      "//@ field u\n//@ parameter d\nvoid rate(CELL) { ddt(u) = along(d, 0, 1) * laplacian(u) - u * u; }\n";
  return {
      {"heat in 2D, with time-dependent boundaries",
       problem_of(config_of("heat", "45 37", "2.2 3.1", "u", heat)),
       {4, 1, 6, 0, 3}},
      {"a wave in 3D, partly periodic and with a varying speed",
       problem_of(config_of("wave", "21 18 17", "5.2 0.7 16.1", "v", wave_3d)),
       {2, 1, 3, 0, 1, 2}},
      {"a periodic wave in 2D, whose buffers rotate",
       problem_of(config_of("wave", "45 37", "0.2 36.1", "v", wave_2d)),
       {1, 4, 1, 0, 1}},
      {"a periodic rate plugin in 1D",
       problem_of(config_of("test.cl", "301", "1.2", "u", rate), {}, rate_plugin),
       {3, 1, 0, 8, 0, 1}},
  };
}

bool are_slow_tests_enabled() {
  const char* value = std::getenv("HALOCLINE_SLOW");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return value != nullptr && std::string_view(value) == "1";
}

TEST_CASE("switching between depths keeps the bits") {
  for (const SwitchingCase& test_case : make_switching_cases()) {
    INFO(std::string(test_case.description));
    const Problem& problem = test_case.problem;
    const Model model(problem);
    const Device device = selection_for(problem).devices[0];
    std::vector<KernelConfig> kernel_configs;
    for (const int steps : test_case.depths) {
      kernel_configs.push_back(
          select_kernel_config(model, device, steps == 0 ? Sweep::plain : get_default_family(problem), {steps}));
    }
    check_switching(problem, kernel_configs);
  }
}

TEST_CASE("switching between the tuner's candidates keeps the bits of heat in 2D") {
  const Problem problem = make_switching_cases().front().problem;
  const std::vector<KernelConfig> candidates = list_candidates(problem, get_default_family(problem), 4);
  REQUIRE(candidates.size() > 4);
  check_switching(problem, candidates);
}

TEST_CASE("switching between the tuner's candidates keeps the bits of every case, in both sweep families" *
          doctest::skip(!are_slow_tests_enabled())) {
  for (const SwitchingCase& test_case : make_switching_cases()) {
    INFO(std::string(test_case.description));
    std::vector<KernelConfig> kernel_configs;
    for (const Sweep family : std::set{get_default_family(test_case.problem), Sweep::gpu}) {
      for (const int steps : {test_case.depths[0], test_case.depths[1]}) {
        append_range(kernel_configs, list_candidates(test_case.problem, family, steps));
      }
    }
    check_switching(test_case.problem, kernel_configs);
  }
}

TEST_CASE("switching to a variant that fails loses nothing, and a run starts from a winner only if that works") {
  const Problem problem = problem_of(diffusion_config, {{"engine.sweep", "cpu"}}, diffusion);
  const Model model(problem);
  const Selection selection = selection_for(problem);
  const KernelConfig first = select_kernel_config(model, selection.devices[0], Sweep::cpu, {4});
  KernelConfig broken = first;
  broken.depth = {3};
  broken.slices_per_block = 7;
  Communicator alone;
  const Fields expected = solve(problem).final;

  ScratchDirectory directory;
  const std::filesystem::path file =
      directory.path() / get_record_file_name(model, selection.devices[0], first, {0, 37});
  const auto depth_with = [&](const KernelConfig& winner) {
    write_tuning_record(file, {winner, {}});
    Simulation simulation(problem, selection, alone, nullptr, directory.path());
    while (simulation.advance().termination == Progress::TerminationReason::running) continue;
    CHECK(first_difference(fields_of(simulation, problem), expected) == "");
    CHECK(simulation.get_estimate().decomposition.sweep == "cpu");
    return simulation.get_estimate().decomposition.fuse;
  };
  CHECK(depth_with(select_kernel_config(model, selection.devices[0], Sweep::cpu, {2})) == 2);
  CHECK(depth_with(select_kernel_config(model, selection.devices[0], Sweep::cpu, {6})) == 4);  // beyond engine.fuse
  CHECK(depth_with(broken) == 4);
  CHECK(read_tuning_record(file) == TuningRecord{{}, {broken}});

  TuningSession off(model, {});
  const std::unique_ptr<WorkerGroup> worker_group = create_worker_group(model, selection, alone, off);
  const double dt = load_state(model, *worker_group, nullptr).dt();
  const auto reductions = [&] {
    return worker_group->advance(create_reduction_batch(model, 0, dt, ReductionValues::Scope::all))[0].reductions;
  };
  const ReductionValues before = reductions();
  CHECK(!worker_group->switch_kernel(broken));
  CHECK(worker_group->switch_kernel(first));
  CHECK(worker_group->plan().depth == first.depth);
  CHECK(reductions().values == before.values);
}

}  // namespace
}  // namespace halocline::test
