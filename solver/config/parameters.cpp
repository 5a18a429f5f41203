// Reads [parameters]: the plugin's parameters, options and masks, and from them its radius.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "common/text.hpp"
#include "config/formula_grammar.hpp"
#include "config/mask.hpp"
#include "config/section_readers.hpp"
#include "config/value_tokenizer.hpp"

namespace halocline {
namespace {

using Kind = Declaration::Kind;

// Evaluates parameters and options, each after those that its formula names.
class Resolver {
 public:
  Resolver(InputArrays& arrays, ValueReader& values) : arrays_(arrays), values_(values) {}

  void add(const Declaration& declaration, const Entry& entry) { items_[declaration.name] = {&declaration, entry, {}}; }

  // NOLINTNEXTLINE(misc-no-recursion): no deeper than the limit on parameters.
  const CellValues& resolve(const std::string& name) {
    Item& item = items_.at(name);
    if (item.value) return *item.value;
    if (const auto first = std::ranges::find(path_, name); first != path_.end()) {
      throw InputError(item.entry.where, fmt::format("'{0}' depends on itself ({1} -> {0}); give one of them a number",
                                                     name, fmt::join(first, path_.end(), " -> ")));
    }
    if (const auto array = item.declaration->kind == Kind::parameter ? arrays_.open(item.entry) : nullptr) {
      values_.define_varying(name);
      return item.value.emplace(CellValues{array, item.entry.where});
    }
    path_.push_back(name);
    for (const FormulaToken& token : parse_postfix_tokens(item.entry.text, item.entry.where)) {
      if (token.kind == FormulaToken::Kind::name && items_.contains(token.text)) resolve(token.text);
    }
    path_.pop_back();
    const Formula formula = item.declaration->kind == Kind::option
                                ? Formula(option(item))
                                : values_.formula(item.entry, Varies::in_space_and_time);
    if (formula.is_constant()) {
      values_.define_constant(name, formula.evaluate());
    } else {
      values_.define_varying(name);
    }
    return item.value.emplace(CellValues{formula, item.entry.where});
  }

 private:
  struct Item {
    const Declaration* declaration = nullptr;
    Entry entry;
    std::optional<CellValues> value;
  };

  [[nodiscard]] int option(const Item& item) const {
    const std::vector<int>& choices = item.declaration->choices;
    const double value = values_.number(item.entry);
    if (!choices.empty() && std::ranges::none_of(choices, [&](int choice) { return choice == value; })) {
      throw InputError(item.entry.where,
                       fmt::format("{} is {}; choose from {}", item.entry.key, value, fmt::join(choices, ", ")));
    }
    constexpr Index largest = std::numeric_limits<int>::max();
    return static_cast<int>(values_.count(item.entry, -largest, largest));
  }

  InputArrays& arrays_;
  ValueReader& values_;
  std::map<std::string, Item> items_;
  std::vector<std::string> path_;
};

std::vector<const Declaration*> list_declared_parameters(const Plugin& plugin) {
  std::vector<const Declaration*> found;
  std::map<Kind, std::size_t> counts;
  for (const Declaration& declaration : plugin.declarations) {
    if (declaration.kind != Kind::parameter && declaration.kind != Kind::option && declaration.kind != Kind::mask)
      continue;
    if (++counts[declaration.kind] > limits::parameters) {
      throw InputError(
          declaration.where,
          fmt::format("the limit is {} each of parameters, options and masks; declare fewer", limits::parameters));
    }
    found.push_back(&declaration);
  }
  return found;
}

void check_names(const Section& section, const std::vector<const Declaration*>& declared, const Plugin& plugin) {
  std::vector<std::string> names(declared.size());
  std::ranges::transform(declared, names.begin(), &Declaration::name);
  for (const auto& [key, entry] : section.entries) {
    if (std::ranges::contains(names, key)) continue;
    throw InputError(entry.where, fmt::format("plugin '{}' has no parameter {}; {}", plugin.name, excerpt(key),
                                              suggest(key, names)));
  }
}

Entry get_entry_or_default(const Section& section, const Declaration& declaration) {
  if (section.find(declaration.name) != nullptr || !declaration.default_text) return section.get(declaration.name);
  return {declaration.name, *declaration.default_text, declaration.where};
}

void check_varying(const std::vector<Parameter>& parameters) {
  std::size_t varying = 0;
  for (const Parameter& parameter : parameters) {
    const auto* formula = std::get_if<Formula>(&parameter.value.from);
    if ((formula == nullptr || !formula->is_constant()) && ++varying > limits::varying_parameters) {
      throw InputError(
          parameter.value.where,
          fmt::format("more than the limit of {} parameters vary; make some constant", limits::varying_parameters));
    }
  }
}

}  // namespace

void read_parameters(const Settings& settings, InputArrays& arrays, ValueReader& values, Problem& problem) {
  const Section& section = settings["parameters"];
  const std::vector<const Declaration*> declared = list_declared_parameters(problem.plugin);
  check_names(section, declared, problem.plugin);

  ValueReader compile_time(Precision::double_);
  const auto define_at_compile_time = [&](const std::string& name, Index value) {
    values.define_constant(name, static_cast<double>(value));
    compile_time.define_constant(name, static_cast<double>(value));
  };
  Resolver resolver(arrays, values);
  for (const Declaration* declaration : declared) {
    const Entry entry = get_entry_or_default(section, *declaration);
    if (declaration->kind == Kind::mask) {
      problem.masks.push_back(read_mask(entry, problem.grid.dims, section.find(entry.key) == nullptr));
      define_at_compile_time(entry.key + "_radius", std::ranges::max(problem.masks.back().size) / 2);
    } else {
      resolver.add(*declaration, entry);
    }
  }
  for (const Declaration* declaration : declared) {
    const std::string& name = declaration->name;
    if (declaration->kind == Kind::parameter) {
      problem.parameters.push_back({name, resolver.resolve(name), section.find(name) != nullptr});
    } else if (declaration->kind == Kind::option) {
      problem.options.push_back({name, static_cast<int>(std::get<Formula>(resolver.resolve(name).from).evaluate())});
      define_at_compile_time(name, problem.options.back().value);
    }
  }
  check_varying(problem.parameters);

  const Entry radius{fmt::format("the radius in {}D", problem.grid.dims), problem.plugin.radius.text,
                     problem.plugin.radius.where};
  problem.radius = static_cast<int>(
      compile_time.count(radius, 0, problem.grid.dims == 1 ? limits::radius_1d : limits::radius_2d_3d));
}

}  // namespace halocline
