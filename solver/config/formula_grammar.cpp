#include "config/formula_grammar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/spirit/home/x3.hpp>

#include "config/value_tokenizer.hpp"
#include "problem/limits.hpp"

namespace halocline {
namespace {

namespace x3 = boost::spirit::x3;

// Collects the tokens. The grammar never backtracks over an action, so nothing has to be undone.
struct Output {
  Location where;
  std::vector<FormulaToken> tokens;
  std::vector<FormulaToken> open_calls;
  int nesting = 0;
};

template <typename Context>
Output& get_output(const Context& context) {
  return x3::get<Output>(context);
}

template <typename Context>
std::string matched(const Context& context) {
  return {x3::_attr(context).begin(), x3::_attr(context).end()};
}

constexpr auto emit(FormulaToken::Kind kind) {
  return [kind](auto& context) { get_output(context).tokens.push_back({kind, matched(context)}); };
}

constexpr auto apply(const char* sign, std::size_t operands) {
  return [=](auto& context) { get_output(context).tokens.push_back({FormulaToken::Kind::call, sign, operands}); };
}

constexpr auto open_call(std::size_t arguments) {
  return [=](auto& context) {
    get_output(context).open_calls.push_back({FormulaToken::Kind::call, matched(context), arguments});
  };
}

constexpr auto count_argument = [](auto& context) { ++get_output(context).open_calls.back().arguments; };

constexpr auto close_call = [](auto& context) {
  Output& output = get_output(context);
  output.tokens.push_back(output.open_calls.back());
  output.open_calls.pop_back();
};

// Every recursion of the grammar passes here first, which bounds the stack.
constexpr auto descend = [](auto& context) {
  if (++get_output(context).nesting > limits::formula_nesting) throw make_nesting_error(get_output(context).where);
};
constexpr auto ascend = [](auto& context) { --get_output(context).nesting; };

template <typename Parser>
constexpr auto nested(const Parser& parser) {
  return x3::eps[descend] > parser[ascend];
}

template <typename Sign, typename Operand>
constexpr auto infix(const Sign& sign, const Operand& operand) {
  return x3::omit[x3::raw[sign][open_call(2)]] > operand[close_call];
}

const x3::rule<class Conditional> conditional = "a value";
const x3::rule<class Either> either = "a value";
const x3::rule<class Both> both = "a value";
const x3::rule<class Comparison> comparison = "a value";
const x3::rule<class Sum> sum = "a value";
const x3::rule<class Product> product = "a value";
const x3::rule<class Unary> unary = "a value";
const x3::rule<class Primary> primary = "a value";

const auto digit = x3::char_('0', '9');
const auto character = x3::char_('a', 'z') | x3::char_('A', 'Z') | x3::char_('_');
const auto exponent = (x3::lit('e') | 'E') >> -(x3::lit('+') | '-') >> +digit;
const auto number = x3::raw[x3::lexeme[((+digit >> -('.' >> *digit)) | ('.' >> +digit)) >> -exponent]];
const auto name = x3::raw[x3::lexeme[character >> *(character | digit)]];
const auto argument = nested(conditional)[count_argument];

const auto conditional_def = either >> -(('?' > nested(conditional) > ':' > nested(conditional))[apply("?", 3)]);
const auto either_def = both >> *infix(x3::lit("||"), both);
const auto both_def = comparison >> *infix(x3::lit("&&"), comparison);
const auto comparison_def = sum >> -infix(x3::lit("<=") | ">=" | "==" | "!=" | '<' | '>', sum);
const auto sum_def = product >> *infix(x3::lit('+') | '-', product);
const auto product_def = unary >> *infix(x3::lit('*') | '/', unary);
const auto unary_def = ('-' > nested(unary))[apply("-", 1)] | ('!' > nested(unary))[apply("!", 1)] |
                       ('+' > nested(unary)) | (primary >> -(((x3::lit('^') | "**") > nested(unary))[apply("^", 2)]));
const auto primary_def = number[emit(FormulaToken::Kind::number)] | ('(' > nested(conditional) > ')') |
                         (&(name >> '(') > name[open_call(0)] > '(' > (&x3::lit(')') | argument >> *(',' > argument)) >
                          x3::lit(')')[close_call]) |
                         name[emit(FormulaToken::Kind::name)];

BOOST_SPIRIT_DEFINE(conditional, either, both, comparison, sum, product, unary, primary)

std::string get_advice(std::string_view text, std::size_t stop) {
  const std::string_view rest = trim(text.substr(stop));
  if (std::ranges::count(text, '(') != std::ranges::count(text, ')')) return "balance its brackets";
  if (rest.empty()) return "complete it";
  if (rest[0] == ',' && rest.size() > 1 && is_digit(rest[1])) {
    return "a comma in a number is ambiguous, so write a decimal point and no thousands separator";
  }
  if (rest[0] == '<' || rest[0] == '>' || rest.starts_with("==")) return "write a < b < c as a < b && b < c";
  if (rest[0] == '=') return "compare with ==";
  if (rest[0] == '%') return "write a remainder as mod(a, b), and a percentage as a fraction";
  if (is_letter(rest[0]) || is_digit(rest[0]) || rest[0] == '(')
    return "give one value, with * in products and no units";
  return "use numbers, names, + - * / ^, comparisons and functions";
}

}  // namespace

InputError make_nesting_error(const Location& where) {
  return {where, fmt::format("the formula is nested deeper than the limit of {} levels; simplify it",
                             limits::formula_nesting)};
}

std::vector<FormulaToken> parse_postfix_tokens(std::string_view formula, const Location& where) {
  if (formula.size() > limits::value_length) {
    throw InputError(where, fmt::format("the formula is longer than the limit of {} characters; use file(PATH)",
                                        limits::value_length));
  }
  const std::string text = replace_typographic_signs(formula);
  if (trim(text).empty()) throw InputError(where, "a value is missing; write a number or a formula");
  if (const std::size_t call = lower_case(text).find("file(");
      call != std::string::npos && (call == 0 || !is_letter(text[call - 1]))) {
    throw InputError(where, "file() cannot be used here; it stands alone, as a parameter, initial value or source");
  }

  Output output{where, {}, {}};
  auto stop = text.begin();
  try {
    const bool parsed = x3::phrase_parse(stop, text.end(), x3::with<Output>(output)[conditional], x3::lit(' ') | '\t');
    if (parsed && stop == text.end()) return std::move(output.tokens);
  } catch (const x3::expectation_failure<std::string::const_iterator>& failure) {
    stop = failure.where();
  }
  const auto offset = static_cast<std::size_t>(stop - text.begin());
  const std::string_view rest = trim(std::string_view(text).substr(offset));
  throw InputError(where, fmt::format("cannot read the formula {} at {}; {}", excerpt(text),
                                      rest.empty() ? "its end" : excerpt(rest), get_advice(text, offset)));
}

}  // namespace halocline
