#include "plugin/usage.hpp"

#include <algorithm>
#include <tuple>

namespace halocline {
namespace {

using Kind = Declaration::Kind;

bool is_form(const Token& token) { return token.is_any(neighbour_readers) || token.is_any("next ddt source"); }

// Returns the index of `name` among a macro's parameters.
std::optional<std::size_t> find_parameter_index(const Definition& macro, const std::string& name) {
  const auto found = std::ranges::find(macro.parameters, name, &Token::text);
  if (!macro.is_macro() || found == macro.parameters.end()) return std::nullopt;
  return (found - macro.parameters.begin()) / 2;
}

// Names that follow a type's name, which makes them variables.
std::set<std::string> find_local_variables(const Definition& definition) {
  std::set<std::string> locals;
  for (const Tokens* tokens : {&definition.parameters, &definition.body}) {
    for (std::size_t i = 1; i < tokens->size(); ++i) {
      const Token& before = (*tokens)[i - 1];
      if (before.is_name() && !before.is_any("return else do")) locals.insert((*tokens)[i].text);
    }
  }
  return locals;
}

// A token in the body of a function or macro.
struct Site {
  const Definition* in = nullptr;
  std::size_t index = 0;

  [[nodiscard]] const Token& token(int offset = 0) const {
    return token_at(in->body, index + static_cast<std::size_t>(offset));
  }
  [[nodiscard]] bool is_call() const { return token(1).text == "("; }
  // A macro may yet put brackets after a name that is a whole argument, or that ends another macro.
  [[nodiscard]] bool may_become_call() const {
    return index + 1 == in->body.size() || (token(-1).is_any("( ,") && token(1).is_any(", )"));
  }
  // The first token of each argument.
  [[nodiscard]] std::vector<Site> arguments() const {
    if (!is_call()) return {};
    std::vector<Site> starts{{in, index + 2}};
    for (std::size_t i = index + 2; i < in->body_ends[index + 1]; i = in->body_ends[i]) {
      if (in->body[i].text == ",") starts.push_back({in, i + 1});
    }
    return starts;
  }
};

class Scan {
 public:
  Scan(const SymbolTable& symbol_table, const DeclaredNames& names) : symbol_table_(symbol_table), names_(names) {}

  AccessSet run(const std::vector<const Definition*>& hooks) {
    for (const Definition* hook : hooks) enter(*hook, true);
    scan_pending();
    resolve_forms();
    if (pastes_) assume_everything();
    return std::move(access_set_);
  }

 private:
  // A macro has access to the cell if its caller has; a function only if it takes CELL.
  void enter(const Definition& definition, bool user_has_cell) {
    const bool has_cell = definition.is_macro() ? user_has_cell : contains_any_name(definition.parameters, cell_words_);
    if (entered_.emplace(&definition, has_cell).second) pending_.emplace_back(&definition, has_cell);
  }

  void scan_pending() {
    while (!pending_.empty()) {
      const auto [definition, has_cell] = pending_.back();
      pending_.pop_back();
      scan_body(*definition, has_cell);
    }
  }

  void scan_body(const Definition& definition, bool has_cell) {
    const std::set<std::string> locals = find_local_variables(definition);
    for (Site site{&definition, 0}; site.index < definition.body.size(); ++site.index) {
      const Token& token = site.token();
      if (token.text == "##") pastes_ = true;
      if (!token.is_name() || find_parameter_index(definition, token.text)) continue;
      const bool member = site.token(-1).is_any(". ->");
      const bool called = site.is_call() || (site.may_become_call() && !locals.contains(token.text));
      if (!member) record_value(site, has_cell);
      follow(site, called && !member, has_cell);
    }
  }

  void record_value(const Site& site, bool has_cell) {
    const std::string& name = site.token().text;
    if (has_cell && name == "t") access_set_.time = true;
    if (has_cell && name == "dt") access_set_.dt = true;
    const auto declared = names_.find(name);
    if (declared == names_.end()) return;
    const bool only_named = site.token(-1).text == "(" && site.token(-2).is_any("next ddt source varies");
    const Kind kind = declared->second->kind;
    if (!only_named && (has_cell || kind == Kind::option || kind == Kind::mask)) record_read(*declared->second);
  }

  void record_read(const Declaration& declaration) {
    if (!is_diagnostic(declaration.kind) && declaration.kind != Kind::output) access_set_.read.insert(declaration.name);
  }

  void follow(const Site& site, bool called, bool has_cell) {
    const std::string& name = site.token().text;
    const bool is_variable = !site.is_call() && names_.contains(name);
    const std::vector<const Definition*> bodies = symbol_table_.find_definitions(name);
    for (const Definition* body : bodies) {
      if (body->is_macro() || (called && !is_variable)) enter(*body, has_cell);
    }
    if (!bodies.empty()) uses_[name].push_back(site);
    if (!called || is_variable) return;
    if (has_cell && is_form(site.token())) forms_.push_back(site);
    // A macro of the same name may be switched off, or may call the built-in function.
    if (is_inexact_builtin(name) && std::ranges::all_of(bodies, &Definition::is_macro)) access_set_.portable = false;
  }

  void resolve_forms() {
    for (const Site& form : forms_) {
      if (form.is_call()) {
        resolve(form.token().text, {form.in, form.index + 2});
      } else {
        add_access(form.token().text, "", form);
      }
    }
    forms_.clear();
  }

  // Finds the name at `first`, going back through macro parameters to the places that use the macro.
  void resolve(const std::string& form, const Site& first) {
    for (std::vector<Site> arguments{first}; !arguments.empty();) {
      const Site argument = arguments.back();
      arguments.pop_back();
      const std::string& name = argument.token().text;
      const bool plain = argument.token().is_name() && argument.token(1).is_any(", ) [") && name != "__VA_ARGS__";
      const std::optional<std::size_t> number = find_parameter_index(*argument.in, name);
      if (!plain || !number) {
        const bool known = names_.contains(name) || (!argument.in->is_macro() && !symbol_table_.has_macro(name));
        add_access(form, plain && known ? name : "", argument);
      } else if (traced_.emplace(form, argument.in, *number).second) {
        add_passed_arguments(form, *argument.in, *number, arguments);
      }
    }
  }

  void add_passed_arguments(const std::string& form, const Definition& macro, std::size_t number,
                            std::vector<Site>& arguments) {
    const bool variadic = macro.parameters.back().text == "...";
    if (pastes_) add_access(form, "", {&macro, 0});
    for (const Site& use : uses_[macro.name.text]) {
      const std::vector<Site> passed = use.arguments();
      if (!variadic && passed.size() == macro.parameters.size() / 2 + 1) {
        arguments.push_back(passed[number]);
      } else {
        add_access(form, "", use);
      }
    }
  }

  void add_access(const std::string& form, const std::string& target, const Site& site) {
    access_set_.accesses.push_back({form, target, site.token().line, certain_});
  }

  // Pasted tokens can spell any variable, helper or macro.
  void assume_everything() {
    certain_ = false;
    for (const auto& [name, definition] : symbol_table_.definitions) enter(definition, true);
    scan_pending();
    resolve_forms();
    for (const auto& [name, declaration] : names_) record_read(*declaration);
    access_set_.time = access_set_.dt = true;
    access_set_.portable = false;
  }

  const SymbolTable& symbol_table_;
  const DeclaredNames& names_;
  std::set<std::string> cell_words_ = symbol_table_.add_expanding_macros({"CELL"});

  std::set<std::pair<const Definition*, bool>> entered_;
  std::vector<std::pair<const Definition*, bool>> pending_;
  std::map<std::string, std::vector<Site>> uses_;
  std::vector<Site> forms_;
  std::set<std::tuple<std::string, const Definition*, std::size_t>> traced_;
  bool pastes_ = false;
  bool certain_ = true;
  AccessSet access_set_;
};

}  // namespace

AccessSet find_accesses(const std::vector<const Definition*>& hooks, const SymbolTable& symbol_table,
                        const DeclaredNames& names) {
  return Scan(symbol_table, names).run(hooks);
}

}  // namespace halocline
