// The partition, the decomposition and the load balancer on mock devices. No device is used.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "engine/planning/array_layout.hpp"
#include "engine/planning/load_balancer.hpp"
#include "engine/planning/memory_estimate.hpp"
#include "engine/trial.hpp"
#include "expected_error.hpp"

namespace halocline::test {
namespace {

using WorkerSpecs = std::vector<WorkerSpec>;
using Sizes = std::vector<Index>;

WorkerSpec make_spec(const std::string& name, double gigabytes, double teraflops, Sweep family) {
  WorkerSpec spec;
  name.copy(spec.name.data(), name.size());
  spec.rounds_correctly = true;
  spec.operations_per_second = 1e12 * teraflops;
  spec.memory_bytes = static_cast<std::uint64_t>(1e9 * gigabytes);
  spec.max_buffer_bytes = spec.memory_bytes / 4;
  spec.family = family;
  spec.depth = {family == Sweep::cpu ? 16 : 8};
  spec.is_cpu = family == Sweep::cpu;
  spec.shares_host_memory = spec.is_cpu || name == "integrated";
  return spec;
}

const WorkerSpec big = make_spec("big", 80, 32, Sweep::gpu);
const WorkerSpec small = make_spec("small", 4, 3, Sweep::gpu);
const WorkerSpec integrated = make_spec("integrated", 16, 1, Sweep::gpu);
const WorkerSpec cpu = make_spec("cpu", 32, 0.1, Sweep::cpu);

// Distinct devices of one host, as `use = all` lists them.
WorkerSpecs select_all(WorkerSpecs specs) {
  for (std::size_t n = 0; n < specs.size(); ++n) specs[n].hardware = n;
  return specs;
}

WorkerSpecs select_auto(const WorkerSpecs& devices) {
  WorkerSpecs specs = select_all(devices);
  for (WorkerSpec& spec : specs) spec.is_optional = spec.hardware > 0;
  return specs;
}

// Assigns each worker its own rank.
WorkerSpecs assign_ranks(WorkerSpecs specs) {
  for (int rank = 0; rank < std::ssize(specs); ++rank) specs[rank].rank = rank;
  return specs;
}

Sizes get_sizes(const std::vector<Range>& slices) {
  Sizes sizes;
  for (const Range& range : slices) sizes.push_back(range.size());
  return sizes;
}

bool is_partition(const std::vector<Range>& slices, Index count) {
  Index next = 0;
  for (const Range& range : slices) {
    if (range.begin != next || range.empty()) return false;
    next = range.end;
  }
  return next == count;
}

bool has_note(const Decomposition& decomposition, std::string_view text) {
  return std::ranges::any_of(decomposition.notes, [&](const std::string& note) { return note.contains(text); });
}

// One field of doubles, so 16 bytes per cell.
struct PlanningFixture {
  explicit PlanningFixture(const std::string& cells, const std::vector<Override>& overrides = {},
                           const char* function = "fabs")
      : problem(problem_of(
            fmt::format("plugin = test.cl\n[grid]\ncells = {}\n[time]\nsteps = 999\n[boundary]\nall = wall\n", cells),
            overrides, fmt::format("//@ field u\nvoid update(CELL) {{ next(u) = {}(laplacian(u)); }}\n", function))) {}

  // Also checks the invariants of every decomposition.
  [[nodiscard]] Decomposition decompose(const WorkerSpecs& specs) const {
    Decomposition decomposition = decompose_grid(model, specs);
    CHECK(is_partition(decomposition.slices, problem.grid.slice_count()));
    std::map<std::pair<std::size_t, std::size_t>, std::uint64_t> used;
    for (std::size_t n = 0; n < decomposition.workers.size(); ++n) {
      const WorkerSpec& worker = decomposition.workers[n];
      const std::uint64_t bytes = get_slab_bytes(model, decomposition.depth, decomposition.slices[n]);
      CHECK((used[{worker.host, worker.hardware}] += bytes) <= worker.memory_bytes / 100 * 95);
      CHECK(bytes / 2 <= worker.max_buffer_bytes);
      CHECK((decomposition.workers.size() == 1 ||
             decomposition.slices[n].size() >= decomposition.depth.get_halo_width(model)));
    }
    return decomposition;
  }

  void check_rejects(const WorkerSpecs& specs, std::string_view text) const {
    check_rejected(text, [&] { decompose_grid(model, specs); });
  }

  Problem problem;
  Model model{problem};
};

std::map<std::string, Index> count_slices_by_name(const Decomposition& decomposition) {
  std::map<std::string, Index> slices;
  for (std::size_t n = 0; n < decomposition.workers.size(); ++n)
    slices[decomposition.workers[n].name.data()] += decomposition.slices[n].size();
  return slices;
}

TEST_CASE("a partition is as proportional as its limits allow") {
  Dice generator(1);
  for (int trial = 0; trial < 3000; ++trial) {
    INFO("trial ", trial);
    const Index scale = generator.pick<Index>({1, 1, 1000, Index{1} << 32});
    const Index min_slice_count = 1 + generator.below(5);
    std::vector<PartitionConstraint> constraints(1 + generator.below(9));
    Index capacity = 0;
    for (PartitionConstraint& constraint : constraints) {
      constraint = {generator.pick({1.0, 1.0, 1e-3, 1e-18}) * (1 + generator.below(9)),
                    min_slice_count + generator.below(60) * scale};
      capacity += constraint.max_slice_count;
    }
    const Index min_total = min_slice_count * std::ssize(constraints);
    const Index slices = min_total + (capacity - min_total) * generator.below(9) / 8;
    const std::vector<Range> ranges = partition(slices, constraints, min_slice_count);
    REQUIRE(is_partition(ranges, slices));

    // No slice would be finished sooner by another worker that has capacity for it.
    double max_finish_time = 0;
    double min_next_finish_time = INFINITY;
    for (std::size_t n = 0; n < constraints.size(); ++n) {
      const Index size = ranges[n].size();
      REQUIRE((min_slice_count <= size && size <= constraints[n].max_slice_count));
      if (size > min_slice_count)
        max_finish_time = std::max(max_finish_time, static_cast<double>(size) / constraints[n].weight);
      if (size < constraints[n].max_slice_count)
        min_next_finish_time = std::min(min_next_finish_time, static_cast<double>(size + 1) / constraints[n].weight);
    }
    REQUIRE(max_finish_time <= min_next_finish_time * (1 + 1e-14));
  }
}

TEST_CASE("repartitioning reaches any partition by moves between neighbours") {
  Dice generator(2);
  for (int trial = 0; trial < 1000; ++trial) {
    INFO("trial ", trial);
    const int workers = 2 + generator.below(7);
    const Index slices = 3 * workers + generator.below(300);
    const auto make_random_partition = [&] {
      std::vector<PartitionConstraint> constraints(workers);
      for (PartitionConstraint& constraint : constraints)
        constraint = {generator.pick({1.0, 0.01}) * (1 + generator.below(9)), slices};
      return partition(slices, constraints, 3);
    };
    const std::vector<Range> target = make_random_partition();
    for (std::vector<Range> current = make_random_partition(); current != target;) {
      const std::vector<Range> next = move_boundaries_towards(current, target);
      bool is_valid = next != current && is_partition(next, slices);
      for (int n = 0; n < workers; ++n) {
        const bool overlaps = std::max(next[n].begin, current[n].begin) < std::min(next[n].end, current[n].end);
        const bool is_between = (next[n].size() - current[n].size()) * (target[n].size() - next[n].size()) >= 0;
        is_valid = is_valid && overlaps && is_between;
      }
      REQUIRE(is_valid);
      current = next;
    }
  }
}

TEST_CASE("eight equal GPUs share a large grid evenly, and leave a small one to the first") {
  const WorkerSpecs gpus = select_auto(WorkerSpecs(8, big));
  const Decomposition decomposition = PlanningFixture("65536 65536").decompose(gpus);
  CHECK(get_sizes(decomposition.slices) == Sizes(8, 8192));
  CHECK(decomposition.notes.empty());
  CHECK(decomposition.uses_load_balancing);
  CHECK(PlanningFixture("512 512").decompose(gpus).workers.size() == 1);
  // In a cube, slabs with two neighbours would wait for their halos.
  CHECK(PlanningFixture("640 640 640").decompose(gpus).workers.size() <= 2);
  CHECK(PlanningFixture("512 512 16384").decompose(gpus).workers.size() == 8);
}

TEST_CASE("auto adds the devices that give a speed-up, and all selects every one") {
  const PlanningFixture fixture("8200 8200");
  using Slices = std::map<std::string, Index>;
  CHECK(count_slices_by_name(fixture.decompose(select_auto({big, integrated, cpu}))) == Slices{{"big", 8200}});
  CHECK(count_slices_by_name(fixture.decompose(select_auto({small, integrated, cpu}))) ==
        Slices{{"small", 6150}, {"integrated", 2050}});
  const Decomposition decomposition = fixture.decompose(select_all({small, integrated, cpu}));
  CHECK(get_sizes(decomposition.slices) == Sizes{6000, 2000, 200});
  CHECK(decomposition.depth.steps == 8);
}

TEST_CASE("workers on one device divide its speed, and ranks on one CPU have their own cores") {
  const PlanningFixture fixture("1200 1200");
  WorkerSpecs gpus = select_all({big, big});
  gpus.push_back(gpus[1]);
  CHECK(get_sizes(fixture.decompose(gpus).slices) == Sizes{600, 300, 300});
  CHECK(get_sizes(fixture.decompose(assign_ranks(gpus)).slices) == Sizes{600, 300, 300});

  WorkerSpecs cpus = assign_ranks({cpu, cpu, cpu});
  CHECK_FALSE(fixture.decompose(cpus).uses_load_balancing);
  cpus[2].host = 1;
  CHECK(get_sizes(fixture.decompose(cpus).slices) == Sizes{400, 400, 400});
  CHECK(fixture.decompose(cpus).uses_load_balancing);
}

TEST_CASE("given shares are kept") {
  const PlanningFixture fixture("100 400", {{"devices.shares", "1 3"}});
  const Decomposition decomposition = fixture.decompose(select_auto({big, small, cpu}));
  CHECK(get_sizes(decomposition.slices) == Sizes{100, 300});
  CHECK_FALSE(decomposition.uses_load_balancing);
  fixture.check_rejects({big}, "2 shares for 1 worker");
}

TEST_CASE("a grid that fits only on several devices fills the fast one first") {
  const PlanningFixture fixture("100000 60000");  // 96 GB
  const auto slices = count_slices_by_name(fixture.decompose(select_auto({big, cpu})));
  CHECK(static_cast<double>(slices.at("big")) == doctest::Approx(76e9 / 1.6e6).epsilon(0.005));

  WorkerSpec tiny = make_spec("tiny", 0.001, 30, Sweep::gpu);
  CHECK(count_slices_by_name(fixture.decompose(select_auto({big, tiny, cpu}))) == slices);
}

TEST_CASE("a grid that does not fit is rejected with the memory needed and available") {
  const PlanningFixture fixture("100000 100000");
  fixture.check_rejects(select_auto({big, cpu}),
                        "test.ini:3: the grid needs 160 GB of device memory, and 106 GB is available");
  // One card, and the one memory of a CPU and its integrated GPU, count once.
  fixture.check_rejects(assign_ranks({big, big, big}), "and 76 GB is available");
  fixture.check_rejects(select_all({big, integrated, cpu}), "and 106 GB is available");
  PlanningFixture("30000 30000 2").check_rejects({big}, "cannot be split");
}

TEST_CASE("a field beyond the largest buffer and 2^31 cells becomes several workers") {
  for (const char* cells : {"4000000000", "50000 80000", "1000 2000 2000"}) {  // 32 GB a buffer
    const PlanningFixture fixture(cells);
    const Decomposition decomposition = fixture.decompose({big});
    CHECK(get_sizes(decomposition.slices) == Sizes(2, fixture.problem.grid.slice_count() / 2));
    CHECK(has_note(decomposition, "larger than the largest buffer"));
    CHECK_FALSE(decomposition.uses_load_balancing);
  }
}

TEST_CASE("a decomposition never exceeds a device's memory, and the depth is reduced before a grid is rejected") {
  WorkerSpec narrow = big;
  narrow.max_buffer_bytes /= 4;
  int fitting = 0;
  for (int planes = 100; planes < 300; planes += 5) {
    try {
      const Decomposition decomposition = PlanningFixture(fmt::format("4000 4000 {}", planes)).decompose({narrow});
      CHECK(has_note(decomposition, "device memory is insufficient") == (decomposition.depth.steps < 8));
      fitting = planes;
    } catch (const InputError&) {
      break;
    }
  }
  // A buffer holds 38 planes and the memory 295, less a few for each part's halos.
  CHECK(fitting >= 255);
  CHECK(fitting < 295);
}

TEST_CASE("thin slabs lower the depth, then the number of workers, but leave no rank idle") {
  const WorkerSpecs four = select_all(WorkerSpecs(4, big));
  const Decomposition shallow = PlanningFixture("100000 21").decompose(four);
  CHECK(shallow.depth.steps == 5);
  CHECK(has_note(shallow, "fuses 5 step(s) instead of 8"));
  CHECK(PlanningFixture("100 40", {{"devices.shares", "1 19"}}).decompose(select_all({big, big})).depth.steps == 2);

  const PlanningFixture thin("100000 3");
  CHECK(has_note(thin.decompose(four), "too thin for 4 workers, so it uses 3"));
  WorkerSpecs two_ranks = four;
  two_ranks[3].rank = 1;
  CHECK(thin.decompose(two_ranks).workers.back().rank == 1);
  thin.check_rejects(assign_ranks(four), "room for 3 rank(s), not 4");
}

TEST_CASE("auto mixes device models for a non-portable plugin only to fit the grid, with a note") {
  const WorkerSpecs mixed_models = select_auto({small, integrated});
  const PlanningFixture fixture("8200 8200", {}, "exp");
  CHECK(fixture.decompose(mixed_models).workers.size() == 1);
  CHECK(fixture.decompose(select_auto({small, small})).workers.size() == 2);
  CHECK(has_note(fixture.decompose(select_all({small, integrated})), "last bits"));
  CHECK_FALSE(has_note(PlanningFixture("8200 8200").decompose(mixed_models), "last bits"));

  const PlanningFixture large("20000 20000", {}, "exp");
  CHECK(has_note(large.decompose(mixed_models), "last bits"));
  CHECK_FALSE(has_note(large.decompose(select_auto({small, integrated, small})), "last bits"));
}

// Simulates step batches in which each worker computes a given number of slices per second.
struct BalancerFixture {
  explicit BalancerFixture(const WorkerSpecs& specs) : decomposition(fixture.decompose(specs)) {}

  // Returns the number of repartitionings.
  int run(int batch_count, const std::vector<double>& speeds, double noise = 0) {
    int repartition_count = 0;
    for (int batch = 0; batch < batch_count; ++batch) {
      std::vector<double> busy_seconds;
      std::map<std::size_t, double> per_device;
      for (std::size_t n = 0; n < speeds.size(); ++n) {
        busy_seconds.push_back(static_cast<double>(decomposition.slices[n].size()) / speeds[n] *
                               (1 + noise * generator.below(100) / 100));
        per_device[decomposition.workers[n].hardware] += busy_seconds.back();
      }
      double elapsed = 0;
      for (const auto& [device, seconds] : per_device) elapsed = std::max(elapsed, seconds);
      if (const auto next = balancer.record_batch(fixture.model, decomposition, busy_seconds, elapsed)) {
        decomposition.slices = *next;
        ++repartition_count;
      }
    }
    return repartition_count;
  }

  const PlanningFixture fixture{"1000 12000"};
  Decomposition decomposition;
  LoadBalancer balancer;
  Dice generator{3};
};

TEST_CASE("use = all excludes a minor device only where it slows a large grid") {
  const auto can_exclude = [](const std::string& cells, const std::string& use, const WorkerSpecs& specs) {
    const Problem problem =
        problem_of("plugin = heat\n[time]\nsteps = 99\n[parameters]\nalpha = 1\n[boundary]\nall = wall\n",
                   {{"grid.cells", cells}, {"devices.use", use}});
    const Model model(problem);
    return can_exclude_last_worker(model, decompose_grid(model, select_all(specs)));
  };
  CHECK(can_exclude("8192 8192", "all", {big, cpu}));
  CHECK_FALSE(can_exclude("8192 8192", "0,1", {big, cpu}));
  CHECK_FALSE(can_exclude("1024 1024", "all", {big, cpu}));
  CHECK_FALSE(can_exclude("8192 8192", "all", {big, big}));
  CHECK_FALSE(can_exclude("69500 69500", "all", {big, cpu}));  // 77 GB, of which the GPU holds 76

  Decomposition decomposition;
  decomposition.slices = {{0, 990}, {990, 1000}};
  CHECK(is_faster_without_last_worker(decomposition, {1, 0.5}, 3));
  CHECK_FALSE(is_faster_without_last_worker(decomposition, {1, 0.5}, 1.03));
}

TEST_CASE("the partition follows a device that slows down and recovers, and ignores noise") {
  BalancerFixture balancing(select_all({big, big, big}));
  CHECK(balancing.run(200, {4e4, 4e4, 4e4}, 0.05) == 0);
  CHECK(balancing.run(20, {4e4, 2e4, 4e4}) == 1);
  CHECK(get_sizes(balancing.decomposition.slices) == Sizes{4800, 2400, 4800});
  CHECK(balancing.run(20, {4e4, 4e4, 4e4}) <= 2);  // the first rebalance interval spans the change
  CHECK(get_sizes(balancing.decomposition.slices) == Sizes{4000, 4000, 4000});
}

TEST_CASE("an expensive repartitioning lengthens the rebalance interval") {
  BalancerFixture balancing(select_all({big, big}));
  balancing.balancer.record_repartition(1);
  CHECK(balancing.run(45, {12000, 6000}) == 0);
  CHECK(balancing.run(10, {12000, 6000}) == 1);
}

TEST_CASE("the balancer respects memory limits") {
  WorkerSpec small_memory = big;
  small_memory.max_buffer_bytes = small_memory.memory_bytes = 140'000'000;
  BalancerFixture balancing(select_all({small_memory, big}));
  CHECK(balancing.run(20, {1e5, 1e4}) == 1);
  CHECK(balancing.decomposition.slices[0].size() == balancing.decomposition.max_slice_counts[0]);
  CHECK(get_slab_bytes(balancing.fixture.model, balancing.decomposition.depth, balancing.decomposition.slices[0]) <
        small_memory.memory_bytes);
}

TEST_CASE("the balancer accounts for workers that share a device") {
  WorkerSpecs specs = select_all({big, big});
  specs.push_back(specs[1]);
  BalancerFixture balancing(specs);
  CHECK(balancing.run(20, {4e4, 4e4, 4e4}) == 0);
  balancing.run(20, {2e4, 4e4, 4e4});
  CHECK(get_sizes(balancing.decomposition.slices) == Sizes{4000, 4000, 4000});
}

TEST_CASE("work passes through a slow device's thin slab") {
  BalancerFixture balancing(select_all({big, cpu, big}));
  balancing.run(1000, {4e4, 125, 2e4});
  CHECK(static_cast<double>(balancing.decomposition.slices[0].size()) == doctest::Approx(8000).epsilon(0.05));
}

}  // namespace
}  // namespace halocline::test
