#include "problem/plugin.hpp"

#include <algorithm>

#include "common/containers.hpp"

namespace halocline {

HookUsage Plugin::merge_usage(HookPhase phase) const {
  HookUsage merged = phase == HookPhase::measuring ? diagnostics : HookUsage{};
  for (const Hook& hook : plugin_hooks) {
    const std::optional<HookUsage>& usage = this->*hook.usage;
    if (hook.phase != phase || !usage) continue;
    for (const auto names : {&HookUsage::read, &HookUsage::neighbours, &HookUsage::assigned, &HookUsage::sources}) {
      insert_range(merged.*names, *usage.*names);
    }
    merged.time = merged.time || usage->time;
    merged.dt = merged.dt || usage->dt;
    merged.operations += usage->operations;
  }
  return merged;
}

bool Plugin::is_read_at_offset(const std::string& variable) const {
  return diagnostics.neighbours.contains(variable) || std::ranges::any_of(plugin_hooks, [&](const Hook& hook) {
           return this->*hook.usage && (this->*hook.usage)->neighbours.contains(variable);
         });
}

}  // namespace halocline
