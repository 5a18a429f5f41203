// Every built-in key of a config, with its default and a line of help.
#pragma once

#include <array>
#include <string_view>

namespace halocline {

struct Key {
  std::string_view section;  // empty above the first section
  std::string_view name;
  std::string_view default_text;  // empty if there is none, or if it depends on the problem
  std::string_view help;
};

// Sections whose keys are the plugin's names, and so are not listed below.
inline constexpr std::array<std::string_view, 2> plugin_sections{"parameters", "initial"};
// Sections that can occur many times, as [SECTION.NAME].
inline constexpr std::array<std::string_view, 2> named_sections{"source", "probe"};

// A key of [boundary] may also be written FIELD.KEY.
inline constexpr auto config_keys = std::to_array<Key>({
    {"", "plugin", "", "A shipped plugin's name, or the path of a .cl file. Required."},
    {"", "precision", "double", "double or float."},
    {"grid", "cells", "", "One to three counts, x first. Default: the shape of an input array."},
    {"grid", "size", "", "The extent per axis, or one for all. Default: a spacing of 1."},
    {"grid", "origin", "0", "The lowest corner, per axis or one for all."},
    {"time", "end", "", "The time at which the run ends. Give this or steps."},
    {"time", "steps", "", "The number of steps. Give this or end."},
    {"time", "dt", "auto", "The time step, or auto for the plugin's stability limit times cfl."},
    {"time", "max_dt", "", "An upper bound on an automatic dt."},
    {"time", "cfl", "", "The fraction of the limit that auto takes, in (0, 1]. Default: the plugin's, else 0.9."},
    {"time", "method", "ssprk3", "For a plugin that gives a rate: forward_euler, ssprk2, ssprk3 or rk4."},
    {"time", "adapt_steps", "1", "Steps between adaptations of an automatic dt."},
    {"time", "steady_tolerance", "", "Stop once no field changes faster than this, and little change remains."},
    {"time", "steady_steps", "100", "Steps between tests for a steady state."},
    {"time", "rounding_tolerance", "0.005", "The fraction of a field's range that float rounding may cost, or none."},
    {"time", "wall_limit", "", "Seconds of wall-clock time after which the run writes a checkpoint and stops."},
    {"boundary", "all", "", "The condition on every side that has none of its own."},
    {"boundary", "xmin", "", "The condition on the low side of x."},
    {"boundary", "xmax", "", "The condition on the high side of x."},
    {"boundary", "ymin", "", "The condition on the low side of y."},
    {"boundary", "ymax", "", "The condition on the high side of y."},
    {"boundary", "zmin", "", "The condition on the low side of z."},
    {"boundary", "zmax", "", "The condition on the high side of z."},
    {"source", "field", "", "The field that the source feeds. Default: the plugin's only field."},
    {"source", "at", "", "The source's position. Required."},
    {"source", "value", "", "A formula of t, or file(PATH) with the columns t and value. Required."},
    {"probe", "at", "", "The position of a single probe."},
    {"probe", "from", "", "The first point of a line of probes."},
    {"probe", "to", "", "The last point of the line."},
    {"probe", "count", "", "The number of evenly spaced points on the line, ends included."},
    {"output", "every", "", "Simulated time between snapshots. Default: only the final state."},
    {"output", "fields", "all", "The fields to write: all, none or names."},
    {"output", "diagnostics_steps", "auto", "Steps between rows of diagnostics.csv."},
    {"output", "probe_steps", "1", "Steps between rows of probes.csv."},
    {"output", "checkpoint_seconds", "auto", "Wall-clock seconds between checkpoints, or none."},
    {"devices", "use", "auto", "auto, fastest, all, gpu, cpu, or indices such as 0,1."},
    {"devices", "shares", "auto", "A relative weight per worker."},
    {"engine", "sweep", "auto", "auto, plain, cpu or gpu; each runs on any device."},
    {"engine", "fuse", "auto", "The most time steps per pass over memory."},
    {"engine", "tile", "auto", "The sweep kernel's tuning parameters, for experiments. With it, fuse is exact."},
});

}  // namespace halocline
