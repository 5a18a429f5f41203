#include "config/condition.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/value_tokenizer.hpp"

namespace halocline {
namespace {

using Kind = Boundary::Kind;

struct Form {
  std::string_view name;
  Kind kind;
  std::size_t arguments;
  std::string_view usage;
};

constexpr auto forms = std::to_array<Form>({
    {"periodic", Kind::periodic, 0, ""},
    {"dirichlet", Kind::dirichlet, 1, "(VALUE)"},
    {"neumann", Kind::neumann, 1, "(DERIVATIVE)"},
    {"robin", Kind::robin, 2, "(A, F)"},
    {"ghost", Kind::ghost, 1, "(VALUE)"},
    {"zero_gradient", Kind::zero_gradient, 0, ""},
    {"wall", Kind::wall, 0, ""},
    {"absorbing", Kind::zero_gradient, 1, "(CELLS)"},
});

}  // namespace

Condition read_condition(const Entry& entry, const ValueReader& values) {
  const std::optional<Call> call = split_call(entry.text);
  if (!call || !is_letter(entry.text[0])) {
    throw InputError(entry.where,
                     fmt::format("cannot read the boundary condition {}; write it like periodic or dirichlet(0)",
                                 excerpt(entry.text)));
  }
  std::vector<std::string> names(forms.size());
  std::ranges::transform(forms, names.begin(), &Form::name);
  const Form& form = forms[read_keyword({"boundary condition", call->name, entry.where}, names)];
  const auto arguments = call->arguments.empty() ? std::vector<std::string>() : split_commas(call->arguments);
  if (arguments.size() != form.arguments) {
    throw InputError(entry.where,
                     fmt::format("{} has the wrong number of arguments; write {}{}{}", excerpt(entry.text), form.name,
                                 form.usage, arguments.size() > 1 ? ", with a point and no comma in decimals" : ""));
  }

  const auto formula = [&](const std::string& text) {
    Formula parsed = values.formula(make_subentry(entry, std::string(unquote(text))), Varies::in_space_and_time,
                                    form.kind == Kind::ghost);
    if (parsed.uses_random())
      throw InputError(entry.where, "random() has no value on a boundary; use a formula of x, y, z and t");
    return parsed;
  };
  Condition condition{{form.kind, Formula(), Formula(), entry.where}};
  if (form.name == "absorbing") {
    condition.absorbing = values.count({"the layer's thickness in cells", arguments[0], entry.where}, 1);
  } else if (!arguments.empty()) {
    condition.boundary.value = formula(arguments.back());
  }
  if (form.kind == Kind::robin) condition.boundary.coefficient = formula(arguments[0]);
  return condition;
}

}  // namespace halocline
