#include "plugin/loader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "common/resources.hpp"
#include "common/text.hpp"
#include "plugin/accumulators.hpp"
#include "plugin/annotations.hpp"
#include "plugin/conditionals.hpp"
#include "plugin/conversions.hpp"
#include "plugin/directives.hpp"
#include "plugin/hooks.hpp"
#include "plugin/includes.hpp"

namespace halocline {
namespace {

namespace fs = std::filesystem;
using Kind = Declaration::Kind;

std::vector<fs::path> list_search_directories() {
  std::vector<fs::path> directories;
  const char* variable = std::getenv("HALOCLINE_PLUGIN_PATH");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  std::istringstream list(variable != nullptr ? variable : "");
  for (std::string directory; std::getline(list, directory, ':');) {
    if (!directory.empty()) directories.emplace_back(directory);
  }
  directories.push_back(get_resource_directory() / "plugins");
  return directories;
}

fs::path find_plugin(const std::string& name_or_path, const fs::path& base, const Location& named_at) {
  if (name_or_path.ends_with(".cl") || name_or_path.contains('/')) return base / name_or_path;
  std::vector<std::string> known;
  for (const fs::path& path : list_plugins()) {
    if (path.stem() == name_or_path) return path;
    known.push_back(path.stem().string());
  }
  std::error_code ignored;
  std::string advice = known.empty() ? "give the path of a .cl file" : suggest(name_or_path, known);
  if (fs::exists(base / (name_or_path + ".cl"), ignored))
    advice = fmt::format("for your file, write {}.cl", name_or_path);
  throw InputError(named_at, fmt::format("unknown plugin '{}'; {}", name_or_path, advice));
}

// A declared name hides the built-in function or macro of that name, which is fine until the plugin needs both.
void check_hidden_names(const SymbolTable& symbol_table, const DeclaredNames& names,
                        const std::vector<Location>& lines) {
  const auto reject = [&](const Token& use, const char* how) {
    const Declaration& declaration = *names.at(use.text);
    const Location& where = lines[use.line];
    throw InputError(declaration.where, fmt::format("'{}' is also {} at {}:{}; give the {} another name", use.text, how,
                                                    where.file, where.line, get_keyword(declaration.kind)));
  };
  for (const auto& [name, definition] : symbol_table.definitions) {
    if (definition.is_macro() && names.contains(name)) reject(definition.name, "defined as a macro");
    for (std::size_t i = 0; i + 1 < definition.body.size(); ++i) {
      const Token& callee = definition.body[i];
      if (definition.body[i + 1].text != "(" || !names.contains(callee.text)) continue;
      const Kind kind = names.at(callee.text)->kind;
      if (kind == Kind::mask || contains_any_name(definition.parameters, {callee.text})) continue;
      const bool is_own = is_diagnostic(kind) ? token_at(definition.body, i + 2).text == "HERE"
                                              : symbol_table.definitions.contains(callee.text);
      if (!is_own) reject(callee, "called as a built-in function");
    }
  }
}

}  // namespace

Plugin parse_plugin(const std::string& text, const fs::path& path) {
  Plugin plugin;
  plugin.name = path.stem().string();
  plugin.path = path;
  plugin.radius.where = {path.string(), 0};
  expand_includes(text, plugin);

  const TokenizedText tokens = tokenize(plugin.text);
  plugin.description = read_description(tokens, plugin);
  check_directive_conditions(tokens, plugin.lines);
  const SettingLocations settings = read_directives(tokens, plugin);
  const DeclaredNames names = index_declarations(plugin.declarations);
  if (std::ranges::none_of(plugin.declarations, is_stored, &Declaration::kind)) {
    throw InputError({path.string(), 0}, "the plugin declares no field; add a line such as //@ field u");
  }

  const SymbolTable symbol_table = build_symbol_table(tokens, plugin.lines);
  check_hidden_names(symbol_table, names, plugin.lines);
  const ExpandedCode code = expand_macros(tokens, symbol_table);
  read_hooks(symbol_table, code, names, settings, plugin);
  const std::set<std::size_t> index_limiters = check_conversions(code, symbol_table, names, plugin.lines);
  plugin.accumulators = find_accumulators(tokens, code, names, plugin);
  plugin.code = add_annotations(plugin.text, tokens, symbol_table, names, index_limiters);
  return plugin;
}

Plugin load_plugin(const std::string& name_or_path, const fs::path& base, const Location& named_at) {
  const fs::path path = find_plugin(name_or_path, base, named_at);
  return parse_plugin(read_text_file(path, max_plugin_bytes, named_at), path);
}

std::vector<fs::path> list_plugins() {
  std::map<std::string, fs::path> by_name;
  for (const fs::path& directory : list_search_directories()) {
    std::error_code ignored;  // as with PATH, a directory need not exist
    for (const fs::directory_entry& entry : fs::directory_iterator(directory, ignored)) {
      const fs::path& path = entry.path();
      if (path.extension() == ".cl" && entry.is_regular_file(ignored)) by_name.emplace(path.stem().string(), path);
    }
  }
  std::vector<fs::path> paths;
  paths.reserve(by_name.size());
  for (const auto& [name, path] : by_name) paths.push_back(path);
  return paths;
}

}  // namespace halocline
