#include "problem/formula_functions.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace halocline {
namespace {

// What kernels/common/formula_functions.cl expects of OpenCL C.
#define HC_INLINE inline
#define HC_UNROLL
using hc_high_precision = double;
using ulong = std::uint64_t;
std::uint32_t as_uint(float value) { return std::bit_cast<std::uint32_t>(value); }

#include "../../kernels/common/formula_functions.cl"

constexpr bool exact = true;
constexpr bool rounded = false;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and signs.
#define HOST(expression) [](const Arguments& a) { return static_cast<double>(expression); }
#define UNARY(name, callee, portable) \
  Function { name, 1, #callee "({})", HOST(callee(a[0])), portable }
#define BINARY(name, callee, portable) \
  Function { name, 2, #callee "({}, {})", HOST(callee(a[0], a[1])), portable }
#define TERNARY(name, callee) \
  Function { name, 3, #callee "({}, {}, {})", HOST(callee(a[0], a[1], a[2])), exact }
#define ARITHMETIC(sign) \
  Function { #sign, 2, "({} " #sign " {})", HOST(a[0] sign a[1]), exact }
#define COMPARISON(sign) \
  Function { #sign, 2, "(hc_high_precision)({} " #sign " {})", HOST(a[0] sign a[1]), exact }
#define LOGIC(sign) \
  Function { #sign, 2, "(hc_high_precision)({} != 0 " #sign " {} != 0)", HOST(a[0] != 0 sign a[1] != 0), exact }
// NOLINTEND(bugprone-macro-parentheses)

using Extrema = Function::Extrema;

constexpr Function set_extrema(Function function, Extrema extrema) {
  function.extrema = extrema;
  return function;
}

// clang-format off
constexpr std::array functions{
    ARITHMETIC(+), ARITHMETIC(-), ARITHMETIC(*), ARITHMETIC(/),
    COMPARISON(<), COMPARISON(<=), COMPARISON(>), COMPARISON(>=),
    set_extrema(COMPARISON(==), Extrema::equality), set_extrema(COMPARISON(!=), Extrema::equality),
    LOGIC(&&), LOGIC(||),
    Function{"-", 1, "(-{})", HOST(-a[0]), exact},
    Function{"!", 1, "(hc_high_precision)({} == 0)", HOST(a[0] == 0), exact},
    Function{"?", 3, "({} != 0 ? {} : {})", HOST(a[0] != 0 ? a[1] : a[2]), exact},
    Function{"^n", 2, "hc_whole_power({}, {})", HOST(hc_whole_power(a[0], static_cast<int>(a[1]))), exact},
    BINARY("^", pow, rounded), BINARY("pow", pow, rounded),
    UNARY("sqrt", sqrt, exact), UNARY("cbrt", cbrt, rounded), BINARY("hypot", hypot, rounded),
    UNARY("exp", exp, rounded), UNARY("exp2", exp2, rounded), UNARY("expm1", expm1, rounded),
    UNARY("log", log, rounded), UNARY("ln", log, rounded), UNARY("log2", log2, rounded),
    UNARY("log10", log10, rounded), UNARY("log1p", log1p, rounded),
    set_extrema(UNARY("sin", sin, rounded), Extrema::sine), set_extrema(UNARY("cos", cos, rounded), Extrema::cosine),
    set_extrema(UNARY("tan", tan, rounded), Extrema::tangent),
    UNARY("asin", asin, rounded), UNARY("acos", acos, rounded), UNARY("atan", atan, rounded),
    BINARY("atan2", atan2, rounded),
    UNARY("sinh", sinh, rounded), UNARY("cosh", cosh, rounded), UNARY("tanh", tanh, rounded),
    UNARY("sech", hc_sech, rounded),
    UNARY("asinh", asinh, rounded), UNARY("acosh", acosh, rounded), UNARY("atanh", atanh, rounded),
    UNARY("erf", erf, rounded), UNARY("erfc", erfc, rounded),
    set_extrema(UNARY("tgamma", tgamma, rounded), Extrema::gamma),
    UNARY("abs", fabs, exact), UNARY("fabs", fabs, exact), UNARY("sign", hc_sign, exact),
    UNARY("floor", floor, exact), UNARY("ceil", ceil, exact), UNARY("round", round, exact),
    UNARY("trunc", trunc, exact),
    set_extrema(BINARY("mod", hc_mod, exact), Extrema::remainder),
    set_extrema(BINARY("fmod", fmod, exact), Extrema::remainder),
    BINARY("min", hc_min, exact), BINARY("max", hc_max, exact),
    BINARY("fmin", hc_min, exact), BINARY("fmax", hc_max, exact),
    TERNARY("clamp", hc_clamp), TERNARY("fma", fma),
    set_extrema(BINARY("ricker", hc_ricker, rounded), Extrema::ricker),
    Function{"random", 1, "hc_random({}, cell_number)", nullptr, exact},
};
// clang-format on

}  // namespace

std::span<const Function> formula_functions() { return functions; }

double evaluate_random(double seed, std::uint64_t cell_number) { return hc_random(seed, cell_number); }

double narrow_seed(double seed) {
  constexpr double float_integers = 1 << std::numeric_limits<float>::digits;
  if (!std::isfinite(seed) || (seed == std::trunc(seed) && std::abs(seed) <= float_integers)) return seed;
  return static_cast<double>(hc_scramble(std::bit_cast<ulong>(seed)) >> 40);
}

}  // namespace halocline
