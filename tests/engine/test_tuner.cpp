// The autotuner's policy on a fake device and clock, its search space, and its cache. No device is used.
#include <doctest/doctest.h>

#include <random>

#include "common/text.hpp"
#include "engine/planning/kernel_selection.hpp"
#include "engine/solve.hpp"
#include "engine/tuning/search_space.hpp"
#include "engine/tuning/tuning_cache.hpp"
#include "scratch_directory.hpp"

namespace halocline::test {
namespace {

using Kernel = KernelConfig::Kernel;

KernelConfig make_config(int index) {
  KernelConfig kernel_config{Kernel::cpu_stream, {4}};
  kernel_config.slices_per_block = index;
  return kernel_config;
}

// Config 0 is the default, and all others are candidates.
struct FakeTuningTarget : TuningTarget {
  explicit FakeTuningTarget(std::vector<double> times) : relative_time(std::move(times)) {}

  [[nodiscard]] double get_time_seconds() const override { return clock_seconds; }
  [[nodiscard]] std::vector<KernelConfig> list_candidates(const KernelConfig& /*best*/) const override {
    std::vector<KernelConfig> all;
    for (int index = 0; index < std::ssize(relative_time); ++index) all.push_back(make_config(index));
    return all;
  }
  [[nodiscard]] SwitchCost estimate_switch_cost(const KernelConfig& kernel_config) const override {
    return {use_counts.contains(kernel_config.slices_per_block) ? 0 : build_seconds, switch_seconds};
  }
  bool switch_kernel(const KernelConfig& kernel_config) override {
    current = kernel_config.slices_per_block;
    clock_seconds += switch_seconds + (use_counts[current]++ == 0 ? build_seconds : 0);
    return relative_time[current] > 0;
  }
  void save_record(const TuningRecord& updated) override { record = updated; }

  // Simulates a run that takes `seconds` with the default config. Returns its duration relative to `seconds`.
  double run(double seconds, bool has_known_length = true) {
    clock_seconds = 0;
    current = record.best.value_or(make_config(0)).slices_per_block;
    use_counts = {{current, 1}};
    Autotuner tuner(*this, make_config(current), record);
    for (auto remaining_steps = static_cast<Index>(seconds / step_seconds); remaining_steps > 0;) {
      tuner.prepare_batch(has_known_length ? static_cast<double>(remaining_steps) : 0);
      REQUIRE(relative_time[current] > 0);
      const Index steps =
          std::min({remaining_steps, tuner.get_max_batch_steps(), 4 + static_cast<Index>(0.25 / step_seconds)});
      const double jitter = 1 + noise * (static_cast<double>(generator() % 2001) / 1000 - 1);
      const double batch_seconds = static_cast<double>(steps) * step_seconds * relative_time[current] * jitter;
      clock_seconds += batch_seconds;
      tuner.record_batch(steps, batch_seconds);
      remaining_steps -= steps;
    }
    return clock_seconds / seconds;
  }

  std::vector<double> relative_time;  // per config; 0 means that it fails to build
  double step_seconds = 1e-3;
  double build_seconds = 0;
  double switch_seconds = 0.002;
  double noise = 0;
  std::mt19937 generator{1};
  double clock_seconds = 0;
  int current = 0;
  std::map<int, int> use_counts;
  TuningRecord record;
};

TEST_CASE("tuning never costs more than 5%") {
  int trial_count = 0;
  for (const double seconds : {11, 25, 120, 300}) {
    for (const double relative_time : {0.0, 1.0, 1.45, 8.0}) {
      for (const double build : {0, 1, 25}) {
        for (const auto& [step, switch_seconds] : {std::pair{1e-4, 0.002}, {1e-2, 0.05}, {0.25, 1.0}}) {
          FakeTuningTarget target(std::vector(40, relative_time));
          target.relative_time[0] = 1;
          target.build_seconds = build;
          target.step_seconds = step;
          target.switch_seconds = switch_seconds;
          CHECK(target.run(seconds, build != 1) <= 1.05);
          trial_count += static_cast<int>(target.record.rejected.size());
        }
      }
    }
  }
  CHECK(trial_count > 500);
}

TEST_CASE("a short run tries nothing") {
  FakeTuningTarget target({1, 0.5});
  CHECK(target.run(9) == doctest::Approx(1));
  CHECK(target.use_counts.size() == 1);
}

TEST_CASE("the fastest config is selected despite noise, and failing ones are rejected") {
  FakeTuningTarget target({1, 0, 1.2, 0.8, 3, 0, 0.6, 0.9});
  target.noise = 0.08;
  CHECK(target.run(60) < 0.7);
  CHECK(target.record.best == make_config(6));
  CHECK(target.record.rejected.size() == 7);
  CHECK(target.use_counts[1] == 1);
}

TEST_CASE("noise does not select a slower config") {
  FakeTuningTarget target(std::vector(100, 1.1));
  target.relative_time[0] = 1;
  target.noise = 0.2;
  target.run(600);
  CHECK(target.record.rejected.size() == 99);
  CHECK(!target.record.best);
}

TEST_CASE("later runs start from the best config, and continue with untried candidates") {
  FakeTuningTarget target({1, 0.9, 2, 0.5});
  target.build_seconds = 10;
  for (const int tried : {1, 2, 3}) {
    target.run(400);
    CHECK(target.use_counts.size() == 2);
    CHECK(target.use_counts.contains(tried));
  }
  CHECK(target.run(400) == doctest::Approx(0.5));
  CHECK(target.use_counts.size() == 1);
}

TEST_CASE("the cache keeps a record, and ignores a file that is damaged or cannot be written") {
  ScratchDirectory directory;
  KernelConfig stream{Kernel::gpu_stream, {6}, {32, 8}, {2, 4}};
  stream.slices_per_group = 40;
  const TuningRecord record{stream, {make_config(3), {Kernel::plain, {0}, {128, 1}}}};
  const std::filesystem::path file = directory.path() / "new/record.json";
  CHECK(read_tuning_record(file) == TuningRecord{});
  write_tuning_record(file, record);
  CHECK(read_tuning_record(file) == record);

  const std::string text = read_text_file(file, 1000);
  for (std::size_t n = 0; n < text.size(); ++n) {
    CHECK(read_tuning_record(directory.write("cut", text.substr(0, n))) == TuningRecord{});
    CHECK(read_tuning_record(directory.write("changed", std::string(text).replace(n, 1, text[n] == '7' ? "8" : "7"))) ==
          TuningRecord{});
  }
  CHECK(read_tuning_record(directory.write("old_format", "winner plain 0 128 1\n0123456789abcdef\n")) ==
        TuningRecord{});
  CHECK_NOTHROW(write_tuning_record(file / "below a file", record));
  CHECK(read_tuning_record(directory.path()) == TuningRecord{});
}

struct SearchFixture {
  explicit SearchFixture(const std::vector<Override>& overrides = {}, DeviceKind kind = DeviceKind::cpu)
      : problem(problem_of("plugin = heat\n[grid]\ncells = 600 600\n[time]\nsteps = 9999\n[parameters]\nalpha = 1\n"
                           "[boundary]\nall = periodic\n",
                           overrides)),
        model(problem) {
    device.kind = kind;
    device.has_double = true;
    device.max_group_size = 1024;
    device.local_memory_bytes = 48 << 10;
    device.max_buffer_bytes = 1ULL << 40;
    const Sweep family = choose_family(model, device, problem.engine.sweep);
    default_config = select_kernel_config(model, device, family, choose_depth(model, device, family));
  }
  [[nodiscard]] Range get_slices() const { return {0, problem.grid.slice_count()}; }
  [[nodiscard]] SearchSpace get_search_space() const { return {model, device, default_config, get_slices()}; }
  [[nodiscard]] std::string get_file_name() const {
    return get_record_file_name(model, device, default_config, get_slices());
  }
  [[nodiscard]] bool has_candidate(const std::function<bool(const KernelConfig&)>& test) const {
    return std::ranges::any_of(get_search_space().list_neighbours(default_config), test);
  }

  Problem problem;
  Model model;
  Device device;
  KernelConfig default_config;
};

TEST_CASE("a record is shared by runs of one program, device and size class") {
  const std::string name = SearchFixture().get_file_name();
  CHECK(SearchFixture({{"parameters.alpha", "2"}, {"grid.cells", "640 640"}}).get_file_name() == name);
  CHECK(SearchFixture({Override{"grid.cells", "1300 1300"}}).get_file_name() != name);
  CHECK(SearchFixture({Override{"precision", "float"}}).get_file_name() != name);
  SearchFixture updated;
  updated.device.driver = "2";
  CHECK(updated.get_file_name() != name);
}

TEST_CASE("candidates respect the user's settings and the planned memory") {
  const auto is_plain = [](const KernelConfig& kernel_config) { return kernel_config.kernel == Kernel::plain; };
  CHECK(SearchFixture().has_candidate(is_plain));
  CHECK(!SearchFixture({Override{"engine.sweep", "cpu"}}).has_candidate(is_plain));
  CHECK(SearchFixture({Override{"engine.sweep", "plain"}}).get_search_space().list_neighbours({}).empty());

  const SearchFixture shallow({Override{"engine.fuse", "1"}}, DeviceKind::gpu);
  CHECK(shallow.has_candidate(
      [&](const KernelConfig& kernel_config) { return kernel_config.kernel == Kernel::gpu_direct; }));
  CHECK(!shallow.has_candidate([](const KernelConfig& kernel_config) { return kernel_config.depth.steps > 1; }));

  for (const auto& [cells, fits] : {std::pair{"600 600", true}, {"64 9000000", false}}) {
    const SearchFixture fixture({Override{"grid.cells", cells}});
    CHECK(fixture.has_candidate(
              [&](const KernelConfig& v) { return v.depth.steps > fixture.default_config.depth.steps; }) == fits);
  }
}

TEST_CASE("an invalid engine.tile is rejected with the constraint that it violates") {
  const auto check_tile = [](const char* tile, DeviceKind kind, const char* expected) {
    CHECK_THROWS_WITH_AS(SearchFixture({{"engine.fuse", "4"}, {"engine.tile", tile}}, kind),
                         doctest::Contains(expected), InputError);
  };
  check_tile("2048", DeviceKind::gpu, "work-group size 2048 exceeds the device limit 1024");
  check_tile("2 1 2", DeviceKind::gpu, "no output cells along x");
  check_tile("64 64 1 4 9", DeviceKind::cpu, "jam_factor = 9 exceeds 8");
  check_tile("64 64 1 4 2 1", DeviceKind::cpu, "only 5 parameters");
}

}  // namespace
}  // namespace halocline::test
