// A validated problem: everything a config, its overrides and its plugin decide, before any device is chosen.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/error.hpp"
#include "common/grid.hpp"
#include "problem/array_source.hpp"
#include "problem/formula.hpp"
#include "problem/plugin.hpp"
#include "problem/signal.hpp"

namespace halocline {

// A value per cell. An array has the grid's shape.
struct CellValues {
  std::variant<Formula, std::shared_ptr<const ArraySource>> from;
  Location where;
};

struct Boundary {
  // `none`: an unused axis, or a field that no hook reads at an offset.
  enum class Kind { none, periodic, dirichlet, neumann, robin, ghost, zero_gradient, wall };
  Kind kind = Kind::none;
  Formula value;        // F
  Formula coefficient;  // robin's A
  Location where;

  [[nodiscard]] bool has_value() const {
    return kind == Kind::dirichlet || kind == Kind::neumann || kind == Kind::robin || kind == Kind::ghost;
  }
};

// One stored scalar: a field, a state, or one component of a vector.
struct Field {
  std::string name;       // "v_x"
  std::string declared;   // "v"
  int component = -1;     // the axis, for a vector's component
  bool is_output = true;  // false for a state
  CellValues initial;
  std::array<std::array<Boundary, 2>, 3> boundaries;  // [axis][low, high]
};

struct Parameter {
  std::string name;
  CellValues value;
  bool given = false;  // set by the config, not by the plugin's default
};

struct Option {
  std::string name;
  int value = 0;
};

struct Mask {
  std::string name;
  Index3 size{1, 1, 1};       // the centre is entry size / 2
  std::vector<bool> entries;  // x fastest
};

struct Source {
  std::string name;
  int field = 0;  // in Problem::fields
  Point at{};
  std::variant<Formula, Signal> value;
  Location where;
};

// One point. A line of probes is a Probe per point, named NAME[0], NAME[1], ...
struct Probe {
  std::string name;
  Point at{};
};

enum class Method { forward_euler, ssprk2, ssprk3, rk4 };
enum class Sweep { automatic, plain, cpu, gpu };

struct TimeSettings {
  std::optional<double> end;  // exactly one of `end` and `steps`
  std::optional<Index> steps;
  std::optional<double> dt;  // empty for auto; 1 for a plugin that counts time in steps
  Location dt_where;         // of time.dt, or of the config if the key is absent
  double cfl = 0.9;
  std::optional<double> max_dt;  // upper bound on an automatic dt
  Method method = Method::ssprk3;
  Index adapt_steps = 1;                   // steps between adaptations of dt
  std::optional<double> steady_tolerance;  // stop when every field's rate of change is below this
  Index steady_steps = 100;                // steps between steady-state checks
  std::optional<double> wall_limit;        // seconds
  // The largest estimated float rounding error, as a fraction of a field's range. Empty disables the estimate.
  std::optional<double> rounding_tolerance;
};

struct OutputSettings {
  std::optional<double> every;
  std::vector<std::string> fields;         // from Problem::get_output_names(); empty writes no field files
  std::optional<Index> diagnostics_steps;  // empty for auto
  Index probe_steps = 1;
  std::optional<double> checkpoint_seconds;  // empty for auto; infinite for none
};

struct DeviceSettings {
  std::string use = "auto";  // in lower case; devices/selection checks it against the machine
  Location use_where;
  std::vector<double> shares;  // positive; empty for auto
  Location shares_where;
};

struct EngineSettings {
  Sweep sweep = Sweep::automatic;
  std::optional<int> fuse;
  std::vector<int> tile;  // empty for auto
  Location tile_where;
};

struct Problem {
  std::filesystem::path config_path;
  std::string resolved_config;                     // the config with its overrides applied, as config text
  std::vector<std::filesystem::path> input_files;  // named by file(PATH)

  Plugin plugin;
  Precision precision = Precision::double_;
  Grid grid;
  Location grid_where;
  int radius = 1;
  std::vector<Field> fields;  // in the order declared
  std::vector<Parameter> parameters;
  std::vector<Option> options;
  std::vector<Mask> masks;

  std::array<bool, 3> periodic{};  // for all fields alike
  // The thickness of absorbing(N) per [axis][low, high], or 0. The fields have zero_gradient on such a side.
  std::array<std::array<Index, 2>, 3> absorbing{};
  std::vector<Source> sources;
  std::vector<Probe> probes;
  std::optional<ImageFormat> image;  // when an initial value is an image

  TimeSettings time;
  OutputSettings output;
  DeviceSettings devices;
  EngineSettings engine;

  // The names available to results and probes: the fields except states, then the plugin's outputs.
  [[nodiscard]] std::vector<std::string> get_output_names() const;
};

}  // namespace halocline
