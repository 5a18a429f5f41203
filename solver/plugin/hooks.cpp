#include "plugin/hooks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/text.hpp"
#include "plugin/operations.hpp"
#include "plugin/spelling.hpp"
#include "plugin/usage.hpp"

namespace halocline {
namespace {

using Kind = Declaration::Kind;

bool assigns(const Access& access) { return is_listed(access.form, "next ddt"); }

// Whether the access can apply to a name of this kind.
bool accepts(const Access& access, Kind kind, const Hook& hook) {
  if (is_stored(kind)) return true;
  if (assigns(access)) return kind == Kind::output && hook.name == "output";
  return kind == Kind::parameter && access.form != "source";
}

bool takes_only_cell(const Definition& function) {
  return !function.is_macro() && function.parameters.size() == 1 && function.parameters[0].text == "CELL";
}

// The names that function bodies call. Without a complete expansion, any name in a function or macro counts.
std::set<std::string> find_called_names(const SymbolTable& symbol_table, const ExpandedCode& code) {
  std::set<std::string> called;
  for (const Tokens& variant : code.variants) {
    int depth = 0;
    for (std::size_t i = 0; i + 1 < variant.size(); ++i) {
      if (variant[i].is_any("{ }")) depth += variant[i].text == "{" ? 1 : -1;
      if (depth > 0 && variant[i + 1].text == "(") called.insert(variant[i].text);
    }
  }
  if (code.is_complete) return called;
  for (const auto& [name, definition] : symbol_table.definitions) {
    for (const Token& token : definition.body) called.insert(token.text);
  }
  return called;
}

class HookReader {
 public:
  HookReader(const SymbolTable& symbol_table, const ExpandedCode& code, const DeclaredNames& names,
             const SettingLocations& settings, Plugin& plugin)
      : symbol_table_(symbol_table),
        names_(names),
        settings_(settings),
        plugin_(plugin),
        operations_(symbol_table, plugin.lines),
        called_names_(find_called_names(symbol_table, code)) {}

  void read() {
    check_history_names();
    for (const Hook& hook : plugin_hooks) {
      if (hook.name == "finish_step" && is_own_name(hook)) continue;
      if (!find_functions(hook).empty()) add_usage(hook, (plugin_.*hook.usage).emplace());
    }
    check_unused_functions();
    for (const Declaration& declaration : plugin_.declarations) {
      if (declaration.kind == Kind::output && !plugin_.output) {
        throw InputError(declaration.where, fmt::format("nothing computes the output '{0}'; define void output(CELL) "
                                                        "and assign next({0}) in it",
                                                        declaration.name));
      }
      if (is_diagnostic(declaration.kind)) read_diagnostic(declaration);
    }
    check_stepping();
    check_conserved_pair();
    check_history();
  }

 private:
  [[noreturn]] void reject(int line, const std::string& message) const {
    throw InputError(plugin_.lines[line], message);
  }
  [[noreturn]] void reject_hook(const std::string& name, const std::string& message) const {
    reject(symbol_table_.find_definitions(name).front()->name.line, message);
  }

  [[nodiscard]] bool has_result_type(const Definition& function, const Hook& hook) const {
    return contains_any_name(function.specifiers,
                             symbol_table_.add_expanding_macros({std::string(hook.get_result_type())})) &&
           !contains_any_name(function.specifiers, {"*"});
  }

  // Whether the plugin uses the hook's name for a declaration or a helper, as one that predates the hook may.
  [[nodiscard]] bool is_own_name(const Hook& hook) const {
    const std::string name(hook.name);
    return names_.contains(name) || called_names_.contains(name) ||
           std::ranges::any_of(symbol_table_.find_definitions(name), [&](const Definition* function) {
             return !takes_only_cell(*function) || !has_result_type(*function, hook);
           });
  }

  // A function that nothing calls, and that resembles a hook which the plugin lacks, was meant to be that hook.
  void check_unused_functions() const {
    for (const auto& [name, function] : symbol_table_.definitions) {
      if (function.kind != Definition::Kind::function || called_names_.contains(name)) continue;
      if (names_.contains(name) && is_diagnostic(names_.at(name)->kind)) continue;
      for (const Hook& hook : plugin_hooks) {
        const bool is_stepping = is_listed(hook.name, "update rate");
        if (plugin_.*hook.usage || (is_stepping && (plugin_.update || plugin_.rate))) continue;
        if (name != hook.name) {
          check_spelling(function, hook);
        } else if (!is_stepping && name != "finish_step") {
          reject(function.name.line,
                 fmt::format("'{1}' must take exactly CELL; write {0} {1}(CELL), or rename the function",
                             hook.get_result_type(), name));
        }
      }
    }
  }

  void check_spelling(const Definition& function, const Hook& hook) const {
    const std::string& name = function.name.text;
    const bool has_signature = takes_only_cell(function) && has_result_type(function, hook);
    if (is_same_spelling(name, hook.name) || (has_signature && is_similar_spelling(name, hook.name))) {
      reject(function.name.line,
             fmt::format("'{0}' is not a hook and is never called; write {1} {2}(CELL), or remove the function", name,
                         hook.get_result_type(), hook.name));
    }
  }

  // Returns the definitions of `hook`. There are several if an #if chooses among them.
  [[nodiscard]] std::vector<const Definition*> find_functions(const Hook& hook) const {
    std::vector<const Definition*> functions;
    for (const Definition* function : symbol_table_.find_definitions(std::string(hook.name))) {
      if (!takes_only_cell(*function)) continue;
      if (!has_result_type(*function, hook)) {
        reject(function->name.line,
               fmt::format("'{1}' has the wrong return type; write {0} {1}(CELL)", hook.get_result_type(), hook.name));
      }
      functions.push_back(function);
    }
    return functions;
  }

  void read_diagnostic(const Declaration& declaration) {
    const Hook hook{declaration.name, nullptr, HookPhase::measuring, false, "", ""};
    if (find_functions(hook).empty()) {
      throw InputError(declaration.where, fmt::format("nothing computes the {0} '{1}'; define real {1}(CELL)",
                                                      get_keyword(declaration.kind), declaration.name));
    }
    add_usage(hook, plugin_.diagnostics);
  }

  void add_usage(const Hook& hook, HookUsage& usage) {
    AccessSet access_set = find_accesses(find_functions(hook), symbol_table_, names_);
    usage.read.merge(access_set.read);
    usage.time = usage.time || access_set.time;
    usage.dt = usage.dt || access_set.dt;
    usage.operations += operations_.count(std::string(hook.name));
    plugin_.portable = plugin_.portable && access_set.portable;

    for (const Access& access : access_set.accesses) {
      if (assigns(access)) {
        if (access.certain) check_assignment(access, hook);
        if (access.form != hook.assigns_with) continue;
      }
      check_limits(access, hook);
      add_access(access, hook, usage);
    }
    usage.read.insert(usage.neighbours.begin(), usage.neighbours.end());
  }

  void add_access(const Access& access, const Hook& hook, HookUsage& usage) const {
    std::set<std::string>& reads = access.form == "source" ? usage.sources : usage.neighbours;
    std::set<std::string>& set = assigns(access) ? usage.assigned : reads;
    if (const auto target = names_.find(access.target); target != names_.end()) {
      if (accepts(access, target->second->kind, hook)) set.insert(target->second->name);
      return;
    }
    for (const Declaration& candidate : plugin_.declarations) {
      if (accepts(access, candidate.kind, hook)) set.insert(candidate.name);
    }
  }

  void check_assignment(const Access& access, const Hook& hook) const {
    if (access.form != hook.assigns_with) {
      const std::string advice =
          hook.assigns_with.empty() ? "return the value instead" : fmt::format("assign {}(...)", hook.assigns_with);
      reject(access.line, fmt::format("{}(...) cannot be used in {}; {}", access.form, hook.name, advice));
    }
    if (access.target.empty()) return;
    const auto target = names_.find(access.target);
    if (target == names_.end()) {
      std::vector<std::string> known;
      for (const auto& [name, declaration] : names_) {
        if (accepts(access, declaration->kind, hook)) known.push_back(name);
      }
      reject(access.line,
             fmt::format("'{}' is not a declared field; {}", access.target, suggest(access.target, known)));
    }
    const Kind kind = target->second->kind;
    if (accepts(access, kind, hook)) return;
    const char* advice = kind == Kind::output ? "assign it in void output(CELL)" : "declare it with //@ field";
    reject(access.line,
           fmt::format("{} cannot assign the {} '{}'; {}", hook.name, get_keyword(kind), access.target, advice));
  }

  // Rejects neighbour reads in a pointwise hook, and access to the store of `//@ previous` other than a read at the
  // cell. An access hidden by macros is rejected too, since it might be either.
  void check_limits(const Access& access, const Hook& hook) const {
    if (hook.is_pointwise && is_listed(access.form, neighbour_readers)) {
      reject(access.line,
             fmt::format("{} concerns one cell and cannot read its neighbours; remove {}(...){}", hook.name,
                         access.form, access.certain ? "" : ", or the ## that could lead to it"));
    }
    if (!is_listed(hook.name, "update finish_step") || !plugin_.history || access.form == "source") return;
    const std::string& store = plugin_.history->store;
    if (access.target != store && !access.target.empty()) return;
    const bool is_certain = access.certain && !access.target.empty();
    reject(access.line, fmt::format("the engine keeps the previous '{}' in '{}', so {} can only read it at the "
                                    "cell itself; {}",
                                    plugin_.history->field, store, hook.name,
                                    is_certain ? fmt::format("remove {}({})", access.form, store)
                                               : fmt::format("name the field of {}(...) without macros", access.form)));
  }

  void check_stepping() const {
    if (plugin_.update && plugin_.rate) reject_hook("rate", "the plugin has both update and rate; keep one of them");
    if (!plugin_.update && !plugin_.rate) {
      const std::string advice = "define void update(CELL) or void rate(CELL)";
      for (const std::string name : {"update", "rate"}) {
        if (symbol_table_.find_definitions(name).empty()) continue;
        reject_hook(name, fmt::format("'{}' must take exactly CELL; {}", name, advice));
      }
      throw InputError({plugin_.path.string(), 0}, "the plugin has no update or rate hook; " + advice);
    }
    if (plugin_.rate && settings_.contains("stages")) {
      throw InputError(
          settings_.at("stages"),
          "//@ stages is invalid with rate(), whose stage count comes from time.method; remove the directive");
    }
  }

  void check_conserved_pair() const {
    if (!plugin_.to_conserved && !plugin_.from_conserved) return;
    const std::string present = plugin_.to_conserved ? "to_conserved" : "from_conserved";
    if (!plugin_.rate) reject_hook(present, present + " works only with void rate(CELL); convert inside update");
    if (plugin_.to_conserved && plugin_.from_conserved) return;
    reject_hook(present, fmt::format("{} has no inverse; define void {}(CELL)", present,
                                     plugin_.to_conserved ? "from_conserved" : "to_conserved"));
  }

  void check_history_names() const {
    if (!plugin_.history) return;
    std::vector<std::string> scalars;
    for (const Declaration& declaration : plugin_.declarations) {
      if (declaration.kind == Kind::field || declaration.kind == Kind::state) scalars.push_back(declaration.name);
    }
    for (const std::string& name : {plugin_.history->field, plugin_.history->store}) {
      if (std::ranges::contains(scalars, name)) continue;
      throw InputError(settings_.at("previous"),
                       fmt::format("'{}' is not a scalar field or state; {}", name, suggest(name, scalars)));
    }
  }

  void check_history() const {
    if (!plugin_.history) return;
    const Location& where = settings_.at("previous");
    if (!plugin_.update || plugin_.stages != 1) {
      throw InputError(where, "previous works only with an update of one stage; remove it and assign both fields");
    }
    if (!plugin_.update->assigned.contains(plugin_.history->field)) {
      throw InputError(where, fmt::format("update never changes '{0}'; assign next({0})", plugin_.history->field));
    }
  }

  const SymbolTable& symbol_table_;
  const DeclaredNames& names_;
  const SettingLocations& settings_;
  Plugin& plugin_;
  OperationCounter operations_;
  std::set<std::string> called_names_;
};

}  // namespace

void read_hooks(const SymbolTable& symbol_table, const ExpandedCode& code, const DeclaredNames& names,
                const SettingLocations& settings, Plugin& plugin) {
  HookReader(symbol_table, code, names, settings, plugin).read();
}

}  // namespace halocline
