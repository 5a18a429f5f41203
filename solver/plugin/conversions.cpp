#include "plugin/conversions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <ranges>
#include <utility>

namespace halocline {
namespace {

using Kind = Declaration::Kind;
using Offsets = std::set<std::size_t>;

constexpr int max_nesting_depth = 256;
constexpr int max_pass_count = 8;

constexpr std::string_view qualifiers =
    "const volatile restrict static inline __inline __inline__ extern register constant __constant private __private "
    "global __global local __local kernel __kernel";
constexpr std::string_view integer_types = "bool char uchar short ushort int uint long ulong signed unsigned size_t";
constexpr std::string_view rounding_functions = "floor ceil round rint trunc sign step";
constexpr std::string_view real_functions =
    "sqrt fabs fma copysign fmod fdim fract remainder ldexp at along laplacian unit_laplacian spacing source next ddt";

// An array, a vector or a struct has the type of its elements, if they all have the same.
enum class Type { unknown, integer, real };

// A variable, a parameter or a function.
struct Symbol {
  Type type = Type::unknown;
  bool is_pointer = false;  // or an array
  bool is_type_name = false;
  bool is_function = false;
  std::vector<Symbol*> parameters{};
  Offsets limiter_calls{};  // the calls of min, max and clamp that its value can come from
};

struct TruncatedQuotient {
  double numerator = 0;
  double denominator = 1;
  int line = 0;
};

// What is known about an expression.
struct Value {
  Type type = Type::unknown;
  bool is_pointer = false;
  bool is_whole = false;  // a real without a fractional part
  bool is_named = false;  // a constant that comes from a macro such as `#define WIDTH 5`
  std::optional<double> constant;
  std::optional<TruncatedQuotient> quotient;
  Offsets limiter_calls;
  Symbol* symbol = nullptr;  // that an assignment to the expression changes
  int line = 0;

  [[nodiscard]] bool is_real() const { return type == Type::real && !is_pointer; }
  [[nodiscard]] bool can_be_fractional() const {
    return is_real() && (constant ? *constant != std::trunc(*constant) : !is_whole);
  }
};

struct NestingLimitExceeded : std::exception {};

class NestingGuard {
 public:
  explicit NestingGuard(int& depth) : depth_(depth) {
    if (++depth_ > max_nesting_depth) throw NestingLimitExceeded();
  }
  NestingGuard(const NestingGuard&) = delete;
  NestingGuard& operator=(const NestingGuard&) = delete;
  ~NestingGuard() { --depth_; }

 private:
  int& depth_;
};

// 0 for a token that is not a binary operator.
int get_precedence(const Token& token) {
  static constexpr std::array levels{"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
  const auto* const level = std::ranges::find_if(levels, [&](const char* words) { return token.is_any(words); });
  return level == levels.end() ? 0 : static_cast<int>(level - levels.begin()) + 1;
}

std::optional<Type> find_builtin_type(std::string_view name) {
  const std::string_view scalar = name.substr(0, name.find_first_of("0123456789"));
  if (scalar != name && !is_listed(name.substr(scalar.size()), "2 3 4 8 16")) return std::nullopt;
  if (name == "real" || is_listed(scalar, "float double half")) return Type::real;
  if (name == "bool" || name == "void") return Type::unknown;
  if (is_listed(scalar, integer_types)) return Type::integer;
  return std::nullopt;
}

// The offsets of the tokens in macros that only name a constant.
Offsets find_named_constants(const SymbolTable& symbol_table) {
  Offsets offsets;
  for (const auto& [name, macro] : symbol_table.definitions) {
    if (!macro.is_macro() || macro.is_function_like) continue;
    if (std::ranges::any_of(macro.body, [](const Token& token) { return token.is_any("/ ,"); })) continue;
    for (const Token& token : macro.body) offsets.insert(token.begin);
  }
  return offsets;
}

// A recursive-descent parser of C that skips the tokens it does not expect.
class ConversionChecker {
 public:
  ConversionChecker(const Tokens& code, const Offsets& named_constants, const DeclaredNames& names,
                    const std::vector<Location>& lines, Offsets& index_limiters)
      : code_(code),
        ends_(find_group_ends(code)),
        named_constants_(named_constants),
        names_(names),
        lines_(lines),
        index_limiters_(index_limiters) {}

  // Values flow backwards through loops and into functions, so passes repeat until no symbol changes.
  void check_code() {
    for (int pass = 0; pass < max_pass_count && std::exchange(has_changed_, false); ++pass) {
      scopes_.assign(1, {});
      for (position_ = 0; position_ < code_.size();) parse_statement();
    }
  }

 private:
  [[nodiscard]] const Token& peek(std::size_t offset = 0) const { return token_at(code_, position_ + offset); }
  [[nodiscard]] std::size_t get_group_end() const { return position_ < code_.size() ? ends_[position_] : position_; }

  bool accept(std::string_view words) {
    const bool matches = peek().is_any(words);
    if (matches) ++position_;
    return matches;
  }

  // Calls `parse_item` until the group that opens at the current token is consumed.
  template <typename Parse>
  void parse_group(const Parse& parse_item) {
    const std::size_t end = get_group_end();
    for (++position_; position_ + 1 < end;) {
      const std::size_t begin = position_;
      if (!accept(",")) parse_item();
      if (position_ == begin) ++position_;
    }
    position_ = std::max(position_, end);
  }

  Symbol* find_symbol(const std::string& name) {
    for (const auto& scope : std::views::reverse(scopes_)) {
      if (const auto entry = scope.find(name); entry != scope.end()) return entry->second;
    }
    return nullptr;
  }

  // Conversions

  void require_exact_quotient(const Value& value) const {
    if (!value.quotient) return;
    const auto [numerator, denominator, line] = *value.quotient;
    throw InputError(lines_[line], fmt::format("the integer division {0:.0f} / {1:.0f} gives {2:.0f} and is used as a "
                                               "real; write {0:.0f}.0 / {1:.0f}, or (int)({0:.0f} / {1:.0f}) to "
                                               "discard the remainder",
                                               numerator, denominator, std::trunc(numerator / denominator) + 0.0));
  }

  void require_whole_offset(const Value& value, const std::string& form, const char* role) {
    // A quotient of 0 cannot be the intended offset, whereas 5 / 2 can.
    const bool is_fraction =
        value.quotient && std::abs(value.quotient->numerator) < std::abs(value.quotient->denominator);
    if (value.can_be_fractional() || is_fraction) {
      throw InputError(
          lines_[value.line],
          fmt::format("the {} of {}(...) is {} and would be truncated; write an int, or an (int) cast{}", role, form,
                      value.constant ? "fractional" : "of type real",
                      std::string_view(role) == "offset" ? ", and average two cells for a face value" : ""));
    }
    convert_value(value, Type::integer);
  }

  void convert_value(const Value& value, Type target) {
    if (target == Type::real) require_exact_quotient(value);
    if (target == Type::integer && value.type != Type::integer) {
      index_limiters_.insert(value.limiter_calls.begin(), value.limiter_calls.end());
    }
  }

  void add_limiter_calls(Symbol* symbol, const Offsets& calls) {
    if (symbol == nullptr) return;
    for (const std::size_t call : calls) has_changed_ = symbol->limiter_calls.insert(call).second || has_changed_;
  }

  void assign_value(const Value& value, Symbol* symbol, Type target) {
    convert_value(value, target);
    if (target != Type::integer) add_limiter_calls(symbol, value.limiter_calls);
  }

  // The usual arithmetic conversions.
  Value combine_values(Value left, const Value& right) {
    Value result;
    if (left.is_real() || right.is_real()) {
      require_exact_quotient(left);
      require_exact_quotient(right);
      result.type = Type::real;
    } else if (left.type == Type::integer && right.type == Type::integer) {
      result.type = Type::integer;
    }
    result.is_whole = !left.can_be_fractional() && !right.can_be_fractional();
    result.is_named = left.is_named || right.is_named;
    result.quotient = left.quotient ? left.quotient : right.quotient;
    result.line = right.can_be_fractional() && !left.can_be_fractional() ? right.line : left.line;
    result.limiter_calls = std::move(left.limiter_calls);
    result.limiter_calls.insert(right.limiter_calls.begin(), right.limiter_calls.end());
    return result;
  }

  Value apply_operator(const Token& operation, const Value& left, const Value& right) {
    Value result = combine_values(left, right);
    if (!operation.is_any("+ - * /")) return make_value(Type::integer, left.line);
    if (operation.text == "/") result.is_whole = false;
    if (!left.constant || !right.constant) return result;
    const double a = *left.constant, b = *right.constant;
    if (operation.text != "/") {
      result.constant = operation.text == "+" ? a + b : operation.text == "-" ? a - b : a * b;
    } else if (b != 0) {
      result.constant = result.type == Type::integer ? std::trunc(a / b) : a / b;
      // WIDTH / 2 is integer arithmetic, like RADIUS / 2.
      const bool is_intended = left.is_named && *result.constant != 0;
      if (*result.constant != a / b && !is_intended && !result.quotient) result.quotient = {a, b, left.line};
    }
    return result;
  }

  static Value make_value(Type type, int line) {
    Value value;
    value.type = type;
    value.line = line;
    return value;
  }

  Value apply_function(const Token& callee, const Symbol& function, const std::vector<Value>& arguments) {
    for (std::size_t i = 0; i < std::min(arguments.size(), function.parameters.size()); ++i) {
      Symbol* parameter = function.parameters[i];
      if (parameter->type == Type::integer && arguments[i].constant && arguments[i].can_be_fractional()) {
        require_whole_offset(arguments[i], callee.text, "int argument");
      }
      assign_value(arguments[i], parameter, parameter->type);
      if (parameter->is_pointer) add_limiter_calls(arguments[i].symbol, parameter->limiter_calls);
    }
    Value result = make_value(function.type, callee.line);
    result.is_pointer = function.is_pointer;
    result.limiter_calls = function.limiter_calls;
    return result;
  }

  Value apply_builtin(const Token& callee, const std::vector<Value>& arguments) {
    const std::string& name = callee.text;
    const bool is_mask = names_.contains(name) && names_.at(name)->kind == Kind::mask;
    const bool is_real = callee.is_any(real_functions) || callee.is_any(rounding_functions) || is_inexact_builtin(name);
    Value result = make_value(is_mask ? Type::integer : is_real ? Type::real : Type::unknown, callee.line);
    if (callee.is_any("min max fmin fmax clamp") && !arguments.empty()) {
      result = arguments.front();
      for (const Value& argument : arguments) result = combine_values(result, argument);
      if (result.type != Type::integer && callee.is_any("min max clamp")) result.limiter_calls.insert(callee.begin);
      return result;
    }
    if (name.starts_with("convert_")) {
      result.type = find_builtin_type(name.substr(8, name.find('_', 8) - 8)).value_or(Type::unknown);
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (name == "spacing" || (name == "along" && i == 1)) {
        require_whole_offset(arguments[i], name, "axis");
      } else if (is_mask || (callee.is_any("at along") && i > 0)) {
        require_whole_offset(arguments[i], name, "offset");
      } else {
        const bool is_exponent = i == 1 && callee.is_any("pown rootn ldexp");
        convert_value(arguments[i], is_exponent ? Type::unknown : result.type);
        result.limiter_calls.insert(arguments[i].limiter_calls.begin(), arguments[i].limiter_calls.end());
      }
    }
    result.is_whole = callee.is_any(rounding_functions);
    return result;
  }

  // Expressions

  [[nodiscard]] Value read_number(const Token& token) const {
    const bool is_hexadecimal = token.text.starts_with("0x") || token.text.starts_with("0X");
    const bool is_real = token.text.find_first_of(is_hexadecimal ? ".pP" : ".eE") != std::string::npos;
    Value value = make_value(is_real ? Type::real : Type::integer, token.line);
    value.constant = is_real ? std::strtod(token.text.c_str(), nullptr)
                             : static_cast<double>(std::strtoull(token.text.c_str(), nullptr, 0));
    value.is_named = named_constants_.contains(token.begin);
    return value;
  }

  Value read_variable(const Token& token) {
    Value value = make_value(Type::unknown, token.line);
    if (Symbol* symbol = find_symbol(token.text)) {
      value.type = symbol->type;
      value.is_pointer = symbol->is_pointer;
      value.limiter_calls = symbol->limiter_calls;
      value.symbol = symbol;
    } else if (token.is_any("DIMS RADIUS") ||
               (names_.contains(token.text) && names_.at(token.text)->kind == Kind::option)) {
      value.type = Type::integer;
    } else if (is_listed(token.text.substr(0, 4), "M_PI M_E M_E_ M_LN M_LO M_SQ M_1_ M_2_")) {
      value.type = Type::real;
    }
    return value;
  }

  Value parse_primary() {
    const Token& token = peek();
    Value value = make_value(Type::unknown, token.line);
    if (token.text == "(") {
      parse_group([&] {
        if (peek().text == "{") {
          parse_statement();
        } else {
          value = parse_assignment();
        }
      });
    } else if (token.kind == Token::Kind::number) {
      ++position_;
      value = read_number(token);
    } else if (token.is_name()) {
      ++position_;
      if (peek().text != "(") return read_variable(token);
      std::vector<Value> arguments;
      parse_group([&] { arguments.push_back(parse_assignment()); });
      const Symbol* function = find_symbol(token.text);
      value = function != nullptr && function->is_function ? apply_function(token, *function, arguments)
                                                           : apply_builtin(token, arguments);
    }
    return value;
  }

  Value parse_postfix() {
    Value value = parse_primary();
    while (peek().is_any("[ . -> ++ --")) {
      if (peek().text == "[") {
        parse_group([&] { parse_assignment(); });
        value.is_pointer = false;
        value.quotient.reset();
      } else if (!accept("++ --")) {
        const auto member = member_types_.find(peek(1).text);
        if (member != member_types_.end() && value.type == Type::unknown) value.type = member->second;
        value.is_pointer = false;
        position_ += 2;
      }
    }
    return value;
  }

  Value parse_cast() {
    const std::size_t end = get_group_end();
    ++position_;
    const Type type = parse_specifiers();
    const bool is_pointer = peek().text == "*";
    position_ = std::max(position_, end);
    Value result = make_value(type, peek().line);
    result.is_pointer = is_pointer;
    if (peek().text == "{") {
      Symbol literal{type};
      parse_initializer(literal);
      result.limiter_calls = literal.limiter_calls;
      return result;
    }
    const Value operand = parse_unary();
    convert_value(operand, type);
    if (type == Type::integer) return result;
    result.constant = type == Type::real ? operand.constant : std::nullopt;
    result.is_whole = operand.constant && !operand.can_be_fractional();
    result.limiter_calls = operand.limiter_calls;
    return result;
  }

  Value parse_unary() {
    const NestingGuard guard(depth_);
    const Token& token = peek();
    if (token.text == "(" && starts_declaration(peek(1))) return parse_cast();
    if (accept("sizeof")) {
      position_ = get_group_end();
      return make_value(Type::integer, token.line);
    }
    if (!accept("+ - ! ~ * & ++ --")) return parse_postfix();
    Value value = parse_unary();
    if (token.is_any("! ~")) return make_value(Type::integer, token.line);
    if (token.is_any("* &")) {
      value.is_pointer = token.text == "&";
      value.quotient.reset();
    }
    if (token.text == "-" && value.constant) value.constant = -*value.constant;
    return value;
  }

  Value parse_binary(int min_precedence) {
    Value left = parse_unary();
    while (get_precedence(peek()) >= min_precedence && peek(1).text != "=") {
      const Token& operation = code_[position_++];
      left = apply_operator(operation, left, parse_binary(get_precedence(operation) + 1));
    }
    return left;
  }

  Value parse_assignment() {
    const NestingGuard guard(depth_);
    Value left = parse_binary(1);
    if (accept("?")) {
      const Value first = parse_assignment();
      return accept(":") ? combine_values(first, parse_assignment()) : first;
    }
    if (get_precedence(peek()) > 0) ++position_;  // the first token of %=, &=, <<= and the like
    if (accept("= += -= *= /=")) assign_value(parse_assignment(), left.symbol, left.type);
    return left;
  }

  // Declarations and statements

  bool starts_declaration(const Token& token) {
    if (!token.is_name()) return false;
    if (const Symbol* symbol = find_symbol(token.text)) return symbol->is_type_name;
    return token.is_any(qualifiers) || token.is_any("typedef struct union enum") || find_builtin_type(token.text);
  }

  // Returns the type that all members have.
  Type parse_members() {
    const NestingGuard guard(depth_);
    scopes_.emplace_back();
    parse_group([&] { parse_statement(); });
    std::optional<Type> common_type;
    for (const auto& [name, member] : scopes_.back()) {
      Type& type = member_types_.emplace(name, member->type).first->second;
      if (type != member->type) type = Type::unknown;
      common_type = common_type.value_or(member->type) == member->type ? member->type : Type::unknown;
    }
    scopes_.pop_back();
    return common_type.value_or(Type::unknown);
  }

  Type parse_specifiers() {
    std::optional<Type> type;
    while (starts_declaration(peek())) {
      if (accept(qualifiers) || accept("typedef")) continue;
      if (accept("struct union enum")) {
        if (peek().is_name()) ++position_;
        type = peek().text == "{" ? parse_members() : Type::unknown;
        continue;
      }
      const Symbol* symbol = find_symbol(peek().text);
      if (symbol != nullptr && type) break;  // a variable that hides a type's name
      type = symbol != nullptr ? symbol->type : find_builtin_type(peek().text);
      ++position_;
    }
    return type.value_or(Type::unknown);
  }

  // A function's prototype and definition share one symbol.
  Symbol& parse_declarator(Type type) {
    bool is_pointer = false;
    while (peek().text == "*" || peek().is_any(qualifiers)) is_pointer = code_[position_++].text == "*" || is_pointer;
    Symbol& symbol = peek(1).text == "(" ? functions_[peek().text] : variables_[position_];
    if (peek().is_name()) scopes_.back()[code_[position_++].text] = &symbol;
    for (; peek().text == "["; position_ = get_group_end()) is_pointer = true;
    symbol.type = type;
    symbol.is_pointer = is_pointer;
    return symbol;
  }

  void parse_initializer(Symbol& symbol) {
    const NestingGuard guard(depth_);
    if (peek().text == "{") {
      parse_group([&] { parse_initializer(symbol); });
    } else {
      assign_value(parse_assignment(), &symbol, symbol.type);
    }
  }

  void declare_cell() {
    for (const char* name : {"x", "y", "z", "t", "dt", "dx", "dy", "dz"}) scopes_.back()[name] = &cell_real_;
    scopes_.back()["stage"] = &cell_integer_;
    for (const auto& [name, declaration] : names_) {
      if (is_stored(declaration->kind) || declaration->kind == Kind::parameter) scopes_.back()[name] = &cell_real_;
    }
  }

  void parse_function(Symbol& function) {
    scopes_.emplace_back();
    std::vector<Symbol*> parameters;
    parse_group([&] {
      if (peek().text == "CELL") declare_cell();
      parameters.push_back(&parse_declarator(parse_specifiers()));
    });
    const bool has_body = peek().text == "{";
    if (has_body || !function.is_function) {
      // An overload, or a definition in another branch of #if, can have other parameter types.
      const bool is_overloaded = !std::ranges::equal(function.parameters, parameters, {}, &Symbol::type, &Symbol::type);
      function.parameters = function.is_function && is_overloaded ? std::vector<Symbol*>() : parameters;
    }
    function.is_function = true;
    current_function_ = &function;
    if (has_body) parse_statement();
    scopes_.pop_back();
  }

  void parse_declaration() {
    const bool is_typedef = peek().text == "typedef";
    const Type type = parse_specifiers();
    do {
      Symbol& symbol = parse_declarator(type);
      symbol.is_type_name = is_typedef;
      if (peek().text == "(" && scopes_.size() == 1) parse_function(symbol);
      if (accept("=")) parse_initializer(symbol);
    } while (accept(","));
  }

  void parse_statement() {
    const NestingGuard guard(depth_);
    const std::size_t begin = position_;
    if (accept("if for while switch") || peek().text == "{") {
      const bool has_header = position_ > begin;
      scopes_.emplace_back();
      parse_group([&] { parse_statement(); });
      if (has_header) parse_statement();
      scopes_.pop_back();
    } else if (accept("return")) {
      const Value value = parse_assignment();
      if (current_function_ != nullptr) assign_value(value, current_function_, current_function_->type);
    } else if (starts_declaration(peek())) {
      parse_declaration();
    } else if (!accept("else do case goto ;")) {
      parse_assignment();
    }
    if (position_ == begin) ++position_;
  }

  const Tokens& code_;
  std::vector<std::size_t> ends_;
  const Offsets& named_constants_;
  const DeclaredNames& names_;
  const std::vector<Location>& lines_;
  Offsets& index_limiters_;

  std::size_t position_ = 0;
  int depth_ = 0;
  bool has_changed_ = true;
  std::vector<std::map<std::string, Symbol*>> scopes_;
  std::map<std::size_t, Symbol> variables_;  // by the token index of the declaration
  std::map<std::string, Symbol> functions_;
  std::map<std::string, Type> member_types_;
  Symbol cell_real_{Type::real};
  Symbol cell_integer_{Type::integer};
  Symbol* current_function_ = nullptr;
};

}  // namespace

std::set<std::size_t> check_conversions(const ExpandedCode& code, const SymbolTable& symbol_table,
                                        const DeclaredNames& names, const std::vector<Location>& lines) {
  const Offsets named_constants = find_named_constants(symbol_table);
  Offsets index_limiters;
  for (const Tokens& variant : code.variants) {
    try {
      ConversionChecker(variant, named_constants, names, lines, index_limiters).check_code();
    } catch (const NestingLimitExceeded&) {
      break;  // The compiler has a limit of its own.
    }
  }
  return index_limiters;
}

}  // namespace halocline
