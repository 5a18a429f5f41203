// `solver check`: tries a plugin on every device, and tells its author what to change.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/program_options/value_semantic.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/exit_status.hpp"
#include "cli/sample_config.hpp"
#include "cli/synthetic_run.hpp"
#include "common/characters.hpp"
#include "devices/selection.hpp"
#include "plugin/loader.hpp"

namespace halocline {
namespace {

// Tried in order. A wide range covers more of the plugin's branches; the later ones suit plugins that need positive or
// nearly uniform values.
constexpr std::array<SyntheticInput, 4> synthetic_inputs{
    {{-2, 2, 1.5}, {0.5, 1.5, 1.5}, {1, 1.01, 1.5}, {0.5, 0.51, 0.5}}};

void add_options(boost::program_options::options_description_easy_init add) {
  add("devices", boost::program_options::value<std::string>()->value_name("SPEC"), "The devices to try (default: all)");
  add("quick", "Try only the plain sweep, which finds compile errors and bad reads");
}

// The dimensions, precisions and devices that the command-line options select.
struct Scope {
  explicit Scope(const Arguments& arguments)
      : plugin(load_plugin(arguments.operands[0], "", {"solver check"})),
        overrides(arguments.overrides),
        quick(arguments.has("quick")) {
    if (arguments.has("devices")) overrides.push_back({"devices.use", arguments.options["devices"].as<std::string>()});
    dimensions = {get_preferred_dimensions(plugin)};
    for (const int dims : plugin.dimensions) {
      if (dims != dimensions[0] && !has_override("grid.cells")) dimensions.push_back(dims);
    }
    const Problem sample = create_synthetic_problem(plugin, dimensions[0], synthetic_inputs[0], overrides);
    dimensions[0] = sample.grid.dims;
    precisions = {sample.precision};
    if (!has_override("precision")) precisions.push_back(Precision::single);

    const Machine machine = discover_devices();
    if (!has_override("devices.use")) {
      devices = machine.devices;
    } else {
      devices = select_devices(machine, sample.devices.use, precisions.back(), sample.devices.use_where).devices;
    }
    if (!devices.empty() && devices[0].unusable.empty()) return;
    select_devices(machine, "all", precisions.back(),
                   {"solver check"});  // throws the error that explains why none is usable
  }

  [[nodiscard]] bool has_override(std::string_view key) const {
    return std::ranges::any_of(overrides, [&](const Override& change) { return lower_case(change.key) == key; });
  }

  Plugin plugin;
  std::vector<Override> overrides;
  bool quick;
  std::vector<int> dimensions;  // the sweeps are compared in the first
  std::vector<Precision> precisions;
  std::vector<Device> devices;
};

struct Reference {
  Problem problem;
  Bytes bits;
};

class Check {
 public:
  explicit Check(const Arguments& arguments) : scope_(arguments) {}

  int run() {
    print(fmt::format("Checking {}\n", scope_.plugin.path.string()));
    find_stable_input();
    std::string assumed = "\n" + references_[0].problem.resolved_config;
    boost::replace_all(assumed, "\n\n", "\n");
    boost::replace_all(assumed, "\n", "\n  ");
    print(fmt::format("\nAssumed, unless given as --SECTION.KEY=VALUE:{}\n", trim(assumed)));
    report_stencil_extent();
    if (scope_.quick) return exit_status::done;

    print("The sweeps and a split over two workers, against the plain sweep:\n");
    for (const Device& device : scope_.devices) {
      print(fmt::format("  device {}: {}\n", device.index, device.name));
      for (const Precision precision : scope_.precisions) check_device(device, precision);
    }
    if (first_failure_) std::rethrow_exception(first_failure_);
    print("\nThe plugin passed.\n");
    return exit_status::done;
  }

 private:
  [[nodiscard]] Bytes compute_reference_bits(const Problem& problem) const {
    return run_sweep(problem, Sweep::plain, {scope_.devices[0]}).bits;
  }

  void run_references(const SyntheticInput& input) {
    const Precision widest = scope_.devices[0].has_double ? scope_.precisions.front() : scope_.precisions.back();
    references_.clear();
    for (const int dims : scope_.dimensions) {
      Problem problem = create_synthetic_problem(scope_.plugin, dims, input, scope_.overrides);
      problem.precision = widest;
      references_.push_back({problem, compute_reference_bits(problem)});
    }
    // Float overflows sooner.
    Problem narrow = references_[0].problem;
    narrow.precision = scope_.precisions.back();
    if (narrow.precision != widest) static_cast<void>(compute_reference_bits(narrow));
  }

  void find_stable_input() {
    std::string failure;
    for (const SyntheticInput& input : synthetic_inputs) {
      try {
        return run_references(input);
      } catch (const DivergenceError& error) {
        failure = error.what();
      } catch (const InputError& error) {
        failure = error.what();
        if (!failure.starts_with(synthetic_config_name)) throw;  // the error is in the plugin or an option
      }
    }
    throw DivergenceError(fmt::format(
        "{}\n{}: it failed on each synthetic problem; correct its max_dt, or give values that suit it, as in "
        "--initial.FIELD=, --parameters.NAME= or --time.dt=",
        failure, scope_.plugin.path.string()));
  }

  // The bits must agree as well, since a loop up to RADIUS just reads less when it shrinks.
  [[nodiscard]] bool is_stencil_sufficient(int radius, bool box) const {
    return std::ranges::all_of(references_, [&](const Reference& reference) {
      Problem problem = reference.problem;
      problem.radius = std::min(problem.radius, radius);
      problem.plugin.box = box;
      try {
        return compute_reference_bits(problem) == reference.bits;
      } catch (const InputError&) {
        return false;
      } catch (const DivergenceError&) {
        return false;
      }
    });
  }

  void report_stencil_extent() const {
    const Plugin& plugin = scope_.plugin;
    const int declared = references_[0].problem.radius;
    std::vector<int> dimensions = scope_.dimensions;
    std::ranges::sort(dimensions);
    print(fmt::format("It builds in {}D, and no read went beyond its {} of radius {}.\n", fmt::join(dimensions, "D, "),
                      plugin.box ? "box" : "star", declared));
    int needed = declared;
    while (needed > 0 && is_stencil_sufficient(needed - 1, plugin.box)) --needed;
    if (needed < declared) {
      print(fmt::format(
          "{0}the radius is larger than needed; unless other data reads farther, `//@ radius {1}` is faster\n",
          plugin.radius.where.prefix(), needed));
    }
    if (plugin.box && dimensions.back() > 1 && is_stencil_sufficient(declared, false)) {
      print(fmt::format("{}: no diagonal was read; unless other data reads one, `//@ shape star` is faster\n",
                        plugin.path.string()));
    }
    print(plugin.portable ? "Its arithmetic gives the same bits on every vendor's devices.\n\n"
                          : "It calls functions whose last bits differ between vendors.\n\n");
  }

  void check_device(const Device& device, Precision precision) {
    print(fmt::format("    {:<8}", precision == Precision::single ? "float" : "double"));
    if (!device.unusable.empty() || (precision == Precision::double_ && !device.has_double)) {
      print(fmt::format("skipped: {}\n", device.unusable.empty() ? "it has no double precision" : device.unusable));
      return;
    }
    Problem problem = references_[0].problem;
    problem.precision = precision;
    try {
      compare_sweeps(problem, device);
      print(describe_speed(problem, device) + "\n");
    } catch (const std::exception&) {
      print(fmt::format("FAILED: {}\n", describe_failure(std::current_exception()).message));
      if (!first_failure_) first_failure_ = std::current_exception();
    }
  }

  void compare_sweeps(const Problem& problem, const Device& device) const {
    const Bytes expected = run_sweep(problem, Sweep::plain, {device}).bits;
    const auto compare = [&](const char* name, Sweep sweep, const std::vector<Device>& workers) {
      const auto [bits, estimate] = run_sweep(problem, sweep, workers);
      if (bits != expected) {
        throw InputError({scope_.plugin.path.string()},
                         fmt::format("'{}' gives other bits than the plain sweep on device {}; look for a variable "
                                     "that is read before it is set, or a work-item function such as get_global_id",
                                     name, device.index));
      }
      // The engine silently falls back to the reference sweep if a device cannot run `sweep`, and comparing the
      // reference with itself proves nothing.
      const bool tried =
          sweep == Sweep::automatic ? estimate.decomposition.workers.size() > 1 : estimate.decomposition.sweep == name;
      print(tried ? fmt::format("{}: same bits   ", name)
                  : fmt::format("{}: NOT TRIED ({})   ", name, fmt::join(estimate.notes, "; ")));
    };
    compare("cpu", Sweep::cpu, {device});
    compare("gpu", Sweep::gpu, {device});
    compare("split", Sweep::automatic, {device, device});
  }

  static std::string describe_speed(const Problem& problem, const Device& device) {
    if (device.kind == DeviceKind::emulator) return "not timed on an emulator";
    try {
      return fmt::format("{:.3g} Gcell/s", measure_speed(problem, device) / 1e9);
    } catch (const DivergenceError&) {
      return "not timed: it diverged in a longer run";
    }
  }

  Scope scope_;
  std::vector<Reference> references_;  // per dimension, by the plain sweep on the first device
  std::exception_ptr first_failure_;
};

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Test a plugin on every device: its build, its stencil, its bits and its speed",
          .example = "heat --parameters.alpha=2",
          .operands = "PLUGIN",
          .min_operands = 1,
          .max_operands = 1,
          .takes_overrides = true,
          .add_options = add_options,
          .run = [](const Arguments& arguments) { return Check(arguments).run(); }};
}

}  // namespace halocline
