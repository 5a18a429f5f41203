// Reads [time], [output], [devices] and [engine].
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "common/text.hpp"
#include "config/section_readers.hpp"
#include "config/value_tokenizer.hpp"

namespace halocline {
namespace {

void read_duration(const Section& section, const ValueReader& values, TimeSettings& time) {
  const Entry* end = section.find("end");
  const Entry* steps = section.find("steps");
  if (end != nullptr && steps != nullptr)
    throw InputError(steps->where, "both 'end' and 'steps' are given; remove one");
  if (steps != nullptr) {
    time.steps = values.count(*steps, 0);
    return;
  }
  if (end == nullptr) throw InputError(section.where, "the run has no length; add end = ... or steps = ... in [time]");
  const double value = values.number(*end);
  if (value < 0) throw InputError(end->where, fmt::format("end is {}; give a time of 0 or more", value));
  time.end = value;
}

std::optional<double> read_dt(const Entry& dt, const ValueReader& values, const Plugin& plugin, bool has_upper_bound) {
  if (!is_auto(dt)) return values.positive(dt);
  if (plugin.update && !plugin.update->dt) return 1;
  if (plugin.max_dt || has_upper_bound) return std::nullopt;
  throw InputError(
      dt.where,
      fmt::format("plugin '{}' has no max_dt to choose a time step from; give a number as dt in [time]", plugin.name));
}

TimeSettings read_time(const Section& section, const ValueReader& values, const Plugin& plugin) {
  TimeSettings time;
  read_duration(section, values, time);
  if (const Entry* max_dt = section.find("max_dt")) time.max_dt = values.positive(*max_dt);
  time.dt = read_dt(section.get("dt"), values, plugin, time.max_dt.has_value());
  time.dt_where = section.get("dt").where;
  if (time.dt && time.max_dt && *time.dt > *time.max_dt) {
    throw InputError(time.dt_where, fmt::format("dt = {} is above max_dt = {}; lower dt, or remove one of them",
                                                *time.dt, *time.max_dt));
  }
  time.cfl = plugin.cfl.value_or(time.cfl);
  if (const Entry* cfl = section.find("cfl")) {
    time.cfl = values.number(*cfl);
    if (time.cfl <= 0 || time.cfl > 1)
      throw InputError(cfl->where, fmt::format("cfl is {}; give a value above 0 and at most 1", time.cfl));
  }
  const Entry method = section.get("method");
  time.method = read_enum<Method>(method, {{"forward_euler", Method::forward_euler},
                                           {"ssprk2", Method::ssprk2},
                                           {"ssprk3", Method::ssprk3},
                                           {"rk4", Method::rk4}});
  // A plugin without rate() ignores time.method, so only the default value is accepted.
  if (!plugin.rate && time.method != TimeSettings{}.method) {
    throw InputError(
        method.where,
        fmt::format("plugin '{}' makes its own steps in update(), so no method applies; remove it", plugin.name));
  }
  time.adapt_steps = values.count(section.get("adapt_steps"), 1);
  if (const Entry* tolerance = section.find("steady_tolerance")) time.steady_tolerance = values.positive(*tolerance);
  time.steady_steps = values.count(section.get("steady_steps"), 1);
  if (const Entry tolerance = section.get("rounding_tolerance"); lower_case(tolerance.text) != "none") {
    time.rounding_tolerance = values.positive(tolerance);
  }
  if (const Entry* limit = section.find("wall_limit")) time.wall_limit = values.positive(*limit);
  return time;
}

std::vector<std::string> read_output_fields(const Entry& entry, const Problem& problem) {
  std::vector<std::string> output_names = problem.get_output_names();
  if (lower_case(entry.text) == "all") return output_names;
  std::vector<std::string> chosen;
  if (lower_case(entry.text) == "none") return chosen;
  const auto choose = [&](const std::string& name) {
    if (!std::ranges::contains(output_names, name)) {
      throw InputError(entry.where, fmt::format("plugin '{}' has no field {} to write; {}", problem.plugin.name,
                                                excerpt(name), suggest(name, output_names)));
    }
    if (!std::ranges::contains(chosen, name)) chosen.push_back(name);
  };
  for (const std::string& name : split_names(entry.text)) {
    bool declared = false;
    for (const Field& field : problem.fields) {
      if (field.declared != name) continue;
      declared = true;
      choose(field.name);
    }
    if (!declared) choose(name);
  }
  return chosen;
}

OutputSettings read_output(const Section& section, const ValueReader& values, const Problem& problem) {
  OutputSettings output;
  if (const Entry* every = section.find("every")) output.every = values.positive(*every);
  output.fields = read_output_fields(section.get("fields"), problem);
  if (const Entry steps = section.get("diagnostics_steps"); !is_auto(steps))
    output.diagnostics_steps = values.count(steps, 1);
  output.probe_steps = values.count(section.get("probe_steps"), 1);
  if (const Entry seconds = section.get("checkpoint_seconds"); !is_auto(seconds)) {
    output.checkpoint_seconds =
        lower_case(seconds.text) == "none" ? std::numeric_limits<double>::infinity() : values.positive(seconds);
  }
  return output;
}

DeviceSettings read_devices(const Section& section, const ValueReader& values) {
  const Entry use = section.get("use");
  const Entry shares = section.get("shares");
  DeviceSettings devices{lower_case(use.text), use.where, {}, shares.where};
  if (!is_auto(shares)) devices.shares = values.numbers(shares, false);
  for (const double share : devices.shares) {
    if (share <= 0) throw InputError(shares.where, fmt::format("a share is {}; give weights above 0", share));
  }
  return devices;
}

EngineSettings read_engine(const Section& section, const ValueReader& values) {
  EngineSettings engine;
  engine.sweep =
      read_enum<Sweep>(section.get("sweep"),
                       {{"auto", Sweep::automatic}, {"plain", Sweep::plain}, {"cpu", Sweep::cpu}, {"gpu", Sweep::gpu}});
  if (const Entry fuse = section.get("fuse"); !is_auto(fuse))
    engine.fuse = static_cast<int>(values.count(fuse, 1, limits::fuse));
  const Entry tile = section.get("tile");
  if (!is_auto(tile)) {
    for (const Index side : values.counts(tile, 0, std::numeric_limits<int>::max()))
      engine.tile.push_back(static_cast<int>(side));
  }
  engine.tile_where = tile.where;
  return engine;
}

}  // namespace

void read_run_settings(const Settings& settings, const ValueReader& values, Problem& problem) {
  problem.time = read_time(settings["time"], values, problem.plugin);
  problem.output = read_output(settings["output"], values, problem);
  problem.devices = read_devices(settings["devices"], values);
  problem.engine = read_engine(settings["engine"], values);
}

}  // namespace halocline
