// What a plugin file declares and what its code uses, independent of any config.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.hpp"

namespace halocline {

// The text of a directive's value, which the config evaluates.
struct Directive {
  std::string text;
  Location where;
};

struct Declaration {
  enum class Kind {
    field,      // stored; set by [initial] and written to the results
    vector,     // a field with a component per used axis: NAME_x, NAME_y, NAME_z
    state,      // stored, but neither set by [initial] nor written to the results
    output,     // not stored; the `output` hook computes it for the results
    parameter,  // a constant or a varying value, from [parameters]
    option,     // a compile-time integer, from [parameters]
    mask,       // a compile-time pattern of zeros and ones, from [parameters]
    sum,        // diagnostics: `real NAME(CELL)` reduced over the cells
    min,
    max,
  };
  Kind kind = Kind::field;
  std::string name;
  std::optional<std::string> default_text;
  std::vector<int> choices;  // the values an option may take; empty allows any
  std::string description;
  Location where;
};

// The variables that a hook accesses, directly or through helpers and macros. The sets are conservative: they include a
// name if the scan cannot exclude it. They hold declared names, so a vector's component counts as the vector.
struct HookUsage {
  std::set<std::string> read;        // at the cell or at an offset
  std::set<std::string> neighbours;  // at an offset: at, along, laplacian, unit_laplacian
  std::set<std::string> assigned;    // next, ddt
  std::set<std::string> sources;     // source
  bool time = false;                 // t
  bool dt = false;
  int operations = 0;  // a rough count of the arithmetic in one call, with loops counted once
};

// `//@ previous FIELD in STORE`: between `start` and `output`, STORE holds FIELD as it was one step earlier.
struct History {
  std::string field;
  std::string store;
};

// When the engine calls a hook.
enum class HookPhase {
  stepping,   // in the sweeps
  measuring,  // between steps
};

struct Plugin {
  std::string name;
  std::filesystem::path path;
  std::string description;  // the comment that opens the file
  std::vector<Declaration> declarations;
  Directive radius{"1", {}};
  bool box = false;
  int stages = 1;
  std::optional<double> cfl;
  std::optional<Directive> boundary;  // for sides that the config leaves out
  std::set<int> dimensions{1, 2, 3};
  std::optional<History> history;

  // The hooks that the file defines. Exactly one of `update` and `rate` is there.
  std::optional<HookUsage> update, rate, energy, max_dt, wave_speed, start, output, to_conserved, from_conserved,
      finish_step;
  // Declared fields that cannot influence any field that is read at an offset, such as a running integral or maximum.
  std::set<std::string> accumulators;
  HookUsage diagnostics;  // of all declared sums, minima and maxima together
  bool portable = true;   // calls only arithmetic that gives the same bits on every vendor

  std::string text;             // as written, with its includes expanded
  std::string code;             // `text` with inlining and unrolling annotations, on the same lines
  std::vector<Location> lines;  // where each line of `text` was written

  // `update` or `rate`.
  [[nodiscard]] const HookUsage& get_stencil_hook() const { return update ? *update : *rate; }
  // What all hooks of `phase` use. The diagnostics count as measuring.
  [[nodiscard]] HookUsage merge_usage(HookPhase phase) const;
  // Whether any hook reads the declared `variable` at an offset.
  [[nodiscard]] bool is_read_at_offset(const std::string& variable) const;
};

struct Hook {
  std::string_view name;
  std::optional<HookUsage> Plugin::* usage;
  HookPhase phase;
  bool is_pointwise;               // it may not read neighbours
  std::string_view assigns_with;   // "next" or "ddt"; empty for a hook that returns a real
  std::string_view default_value;  // OpenCL C: what the engine uses for a missing hook that returns a real

  [[nodiscard]] constexpr std::string_view get_result_type() const { return assigns_with.empty() ? "real" : "void"; }
};

// Every hook. The scan of the plugin, the field table and the generated hc_call_NAME functions all follow this list.
inline constexpr std::array plugin_hooks{
    Hook{"update", &Plugin::update, HookPhase::stepping, false, "next", ""},
    Hook{"rate", &Plugin::rate, HookPhase::stepping, false, "ddt", ""},
    Hook{"to_conserved", &Plugin::to_conserved, HookPhase::stepping, true, "next", ""},
    Hook{"from_conserved", &Plugin::from_conserved, HookPhase::stepping, true, "next", ""},
    Hook{"finish_step", &Plugin::finish_step, HookPhase::stepping, true, "next", ""},
    Hook{"wave_speed", &Plugin::wave_speed, HookPhase::stepping, true, "", "0"},
    Hook{"energy", &Plugin::energy, HookPhase::measuring, false, "", "0"},
    Hook{"max_dt", &Plugin::max_dt, HookPhase::measuring, false, "", "INFINITY"},
    Hook{"start", &Plugin::start, HookPhase::measuring, false, "next", ""},
    Hook{"output", &Plugin::output, HookPhase::measuring, false, "next", ""},
};

}  // namespace halocline
