// Mistakes that compile, and that the host therefore reports. Similar correct code must stay accepted.
#include "expected_error.hpp"
#include "plugin/loader.hpp"

namespace halocline {
namespace {

// `code` starts at line 2.
Plugin parse_code(const std::string& code) { return parse_plugin("//@ field u\n" + code, "p.cl"); }

Plugin parse_with_update(const std::string& code) { return parse_code(code + "\nvoid update(CELL) { next(u) = u; }"); }

Plugin parse_body(const std::string& body) {
  return parse_code("void update(CELL) { " + body + " }\n//@ option order = 2\n//@ mask mask = [[1]]");
}

template <typename Parse>
void check_accepted(std::initializer_list<const char*> inputs, const Parse& parse) {
  for (const std::string input : inputs) {
    INFO(input);
    CHECK_NOTHROW(parse(input));
  }
}

TEST_CASE("a truncated quotient of literals cannot be used as a real") {
  const std::string half = "p.cl:2: the integer division 1 / 2 gives 0 and is used as a real; write 1.0 / 2";
  check_rejections({{"next(u) = u + dt * (1/2) * laplacian(u);", half},
                    {"next(u) = 1/2 * u * u;", half},
                    {"next(u) = 1/2;", half},
                    {"next(u) *= 1 + 1/2;", half},
                    {"next(u) = (real)(1/2);", half},
                    {"next(u) = u > 1/2 ? 1 : 0;", half},
                    {"next(u) = u > 0 ? 1/2 : 1;", half},
                    {"next(u) = max(u, 1/2);", half},
                    {"for (int i = 0; i < 2; ++i) next(u) += (i + 1/2) * dx;", half},
                    {"const real a = 1, b = 1/2;", half},
                    {"const real weights[] = {1, 1/2};", half},
                    {"next(u) = 4/3*x;", "4 / 3 gives 1"},
                    {"next(u) = 4/3 * M_PI;", "4 / 3 gives 1"},
                    {"next(u) = pow(u, 1/3);", "1 / 3 gives 0"},
                    {"next(u) = -1/12 * u;", "-1 / 12 gives 0"},
                    {"next(u) = 1 / (2 * 3) * u;", "1 / 6 gives 0"}},
                   parse_body);
  check_rejections(
      {{"real f(void) { return 1/2; }", half},
       {"#define HALF (1/2)\nreal f(real a) { return a * HALF; }", half},
       {"#define HALF 1/2\nreal f(real a) { return HALF * a; }", half},
       {"#define RATIO(a, b) ((a) / (b))\nreal f(real a) { return a * RATIO(4, 3); }", "p.cl:3: the integer"},
       {"#define N 3\nreal f(real a) { return 1 / N * a; }", "p.cl:3: the integer"},
       {"#if DIMS > 1\n#define W 0.5\n#else\n#define W (1/2)\n#endif\nreal f(void) { return W; }", "p.cl:5:"},
       {"real f(real a) { return a; } real g(void) { return f(1/2); }", half},
       {"constant real weights[2][1] = {{1}, {1/2}};", half},
       {"typedef struct { int n; real w; } S; void f(S* s) { s->w = 1/2; }", half}},
      parse_with_update);
}

TEST_CASE("integer arithmetic and real quotients are accepted") {
  check_accepted(
      {"next(u) = u * 1/2 + 1.0/2 + 1/2. + (real)1/2 + 1e0/2 + 4/2 * u;", "next(u) = u / 3 / 2;",
       "next(u) = order / 2 * u + RADIUS / 2 * u;", "next(u) = (int)(7/2) * u;", "const int n = 7/2; next(u) = n * u;",
       "real a[7/2 + 1] = {0}; next(u) = a[5/2];", "for (int i = -5/2; i <= 5/2; ++i) next(u) += along(u, 0, i);",
       "next(u) = along(u, 0, 3/2);", "next(u) = pown(u, 5/2);", "next(u) = (7/2 == 3) * u + 7/2 % 2 * u;",
       "real a[4] = {0}; next(u) = *(a + 5/2);", "real n = 1; { int n; n = 7/2; }"},
      parse_body);
  check_accepted({"#define WIDTH 5\nreal f(int i) { return (i - WIDTH / 2) * 0.5; }", "#define UNUSED (1/2)",
                  "#define HALF 1/2\nreal f(real a) { return a * HALF; }", "#if 1/2\n#endif",
                  "int f(int n) { return n + 5/2; } real g(void) { return f(7/2); }",
                  "typedef struct { int n; real w; } S; constant S s = {7/2, 0.5};", "enum { N = 7/2 };",
                  "#define W (1/2)\n#undef W\n#define W 0.5\nreal f(void) { return W; }"},
                 parse_with_update);
}

TEST_CASE("an offset or axis cannot be fractional") {
  check_rejections({{"next(u) = at(u, 0.5, 0, 0);", "p.cl:2: the offset of at(...) is fractional"},
                    {"next(u) = at(u, 0, 0, -1.5f);", "the offset of at(...) is fractional"},
                    {"next(u) = along(u, 0, -0.5);", "the offset of along(...) is fractional"},
                    {"next(u) = along(u, 0, 1/2);", "the offset of along(...) is fractional"},
                    {"next(u) = along(u, 0.5, 1);", "the axis of along(...) is fractional"},
                    {"next(u) = spacing(0.5);", "the axis of spacing(...)"},
                    {"next(u) = mask(0.5, 0, 0);", "the offset of mask(...)"},
                    {"const real shift = 0.5; next(u) = along(u, 0, shift);", "is of type real"},
                    {"next(u) = along(u, 0, -u * dt / dx);", "is of type real"},
                    {"for (int i = 0; i < 2; ++i) next(u) += along(u, 0, i - 0.5);", "is of type real"}},
                   parse_body);
  check_rejections({{"#define D(n) along(u, 0, n)\nreal f(CELL) { return D(0.5); }", "p.cl:3: the offset"},
                    {"real f(CELL, real n) { return along(u, 0, n); }", "p.cl:2: the offset"},
                    {"real f(CELL, int n) { return along(u, 0, n); }\nreal g(CELL) { return f(HERE, 0.5); }",
                     "p.cl:3: the int argument of f(...) is fractional"}},
                   parse_with_update);
  check_accepted({"next(u) = along(u, 0, 1.0);", "next(u) = along(u, 0, (int)(u * 2));",
                  "next(u) = along(u, 0, u > 0 ? -1 : 1);", "next(u) = along(u, 0, -sign(u));",
                  "next(u) = along(u, 0, floor(u) + 1);", "next(u) = along(u, stage, order / 2);",
                  "next(u) = along(u, 0, convert_int(u));", "for (int x = 0; x < 2; ++x) next(u) += at(u, x, 0, 0);",
                  "{ real n = 1; } int n = 1; next(u) = along(u, 0, min(n, 1));"},
                 parse_body);
}

TEST_CASE("an unused function that resembles a missing hook is an error") {
  check_rejections(
      {{"real maxdt(CELL) { return 1; }", "p.cl:2: 'maxdt' is not a hook and is never called; write real max_dt(CELL)"},
       {"real max_Dt(CELL) { return 1; }", "write real max_dt(CELL)"},
       {"real dt_max(CELL) { return 1; }", "write real max_dt(CELL)"},
       {"real Energy(CELL) { return 1; }", "write real energy(CELL)"},
       {"real enrgy(CELL) { return 1; }", "write real energy(CELL)"},
       {"real wavespeed(CELL) { return 1; }", "write real wave_speed(CELL)"},
       {"void strat(CELL) {}", "write void start(CELL)"},
       {"void outputs(CELL) {}", "write void output(CELL)"},
       {"void finishStep(CELL) {}", "write void finish_step(CELL)"},
       {"real max_dt(void) { return 1; }", "p.cl:2: 'max_dt' must take exactly CELL"},
       {"real energy(CELL, int n) { return n; }", "'energy' must take exactly CELL"},
       {"void start() {}", "'start' must take exactly CELL"}},
      parse_with_update);
  check_rejected("p.cl:2: 'Update' is not a hook", [] { parse_code("void Update(CELL) { next(u) = u; }"); });
  check_accepted({"real get_flux(CELL) { return u; }", "real min_dt(CELL) { return u; }",
                  "real energy2(CELL) { return u; } real energy_x(CELL) { return u; }",
                  "real rate(real a) { return a; } void gate(CELL) {}",
                  "real wavespeed(CELL) { return 1; } real max_dt(CELL) { return dx / wavespeed(HERE); }",
                  "real energy(real a) { return a; }\n#define E energy\nreal f(CELL) { return E(u); }",
                  "real Energy(CELL) { return 1; } real energy(CELL) { return u; }",
                  "real max_dx(CELL) { return dx; }\n//@ max max_dx"},
                 parse_with_update);
}

TEST_CASE("a directive cannot be conditional") {
  check_rejections({{"#if DIMS > 1\n//@ shape box\n#endif", "p.cl:3: this directive is under the #if at p.cl:2"},
                    {"#ifdef A\n#else\n//@ field w\n#endif", "p.cl:4: this directive is under the #else"},
                    {"#ifndef A\n//@ field w\n#endif", "p.cl:3:"},
                    {"#if 0\n#elif DIMS > 1\n//@ field w\n#endif", "p.cl:4:"},
                    {"#if A\n#ifndef B\n#define B\n//@ field w\n#endif\n#endif", "p.cl:5:"}},
                   parse_with_update);
  for (const std::string code : {"#ifndef A\n#define A\n//@ field w\n#endif", "#if 1\n//@ field w\n#endif",
                                 "#if !defined(A)\n//@ field w\n#define A\n#endif", "#if A\n#endif\n//@ field w",
                                 "#if 0\n//@ field q\n#else\n//@ field w\n#endif"}) {
    CHECK_MESSAGE(parse_with_update(code).declarations.size() == 2, code);
  }
}

TEST_CASE("finish_step is a hook unless the plugin has its own use for the name") {
  CHECK(parse_with_update("void finish_step(CELL) { next(u) = t; }").finish_step->time);
  for (const std::string code :
       {"real finish_step(CELL) { return laplacian(u); }", "void finish_step(CELL, int n) {}", "//@ field finish_step",
        "//@ sum finish_step\nreal finish_step(CELL) { return u; }",
        "void finish_step(CELL) { next(u) = laplacian(u); } void start(CELL) { finish_step(HERE); }"}) {
    CHECK_MESSAGE(!parse_with_update(code).finish_step, code);
  }
  check_rejections({{"void finish_step(CELL) { next(u) = laplacian(u); }", "cannot read its neighbours"},
                    {"void finish_step(CELL) { next(w) = u; }\n//@ state w\n//@ previous u in w",
                     "p.cl:2: the engine keeps the previous 'u' in 'w', so finish_step can only read it"}},
                   parse_with_update);
}

TEST_CASE("min, max and clamp ignore NaN only where the result becomes an integer") {
  for (const std::string body :
       {"int i = clamp(u, 0, 7);", "next(u) = (int)(2 * clamp(u, 0, 7));",
        "const real s = clamp(u, 0, 7); const int i = floor(s);", "next(u) = along(u, 0, round(clamp(u, -1, 1)));",
        "convert_int_rtn(clamp(u, 0, 7));"}) {
    CHECK_MESSAGE(parse_body(body).code.contains("hc_index_clamp(u"), body);
  }
  CHECK(parse_body("int i = min(7, max(0, u));").code.contains("hc_index_min(7, hc_index_max(0, u))"));
  CHECK(parse_with_update("int f(real a) { return a; } real g(real a) { return clamp(a, 0, 7); }\n"
                          "int h(CELL) { return f(g(u)); }")
            .code.contains("hc_index_clamp(a"));
  CHECK_FALSE(parse_body("int i = clamp((int)u, 0, 7) + (max(u, 0) > 1); next(u) = clamp(u, 0, 1);")
                  .code.contains("hc_index_"));
}

TEST_CASE("only local reals without a value are filled with NaN") {
  CHECK(parse_body("real a = 1, b, c[2], *p;").code.contains("*p; HC_FILL_WITH_NAN(b);  HC_FILL_WITH_NAN(c);"));
  CHECK(parse_body("real a[3], sum = 0;").code.contains("sum = 0; HC_FILL_WITH_NAN(a);"));
  for (const std::string body : {"real a[2] = {1, 2};", "real a[1] = {1}, b = 0;", "real a, b = fract(u, &a);",
                                 "int n;", "for (real a;;) {}", "struct S { real a; real b; };", "register real a;"}) {
    CHECK_MESSAGE(!parse_body(body).code.contains("HC_FILL_WITH_NAN"), body);
  }
}

TEST_CASE("the analyses terminate on deep nesting and exponential macros") {
  CHECK_NOTHROW(parse_body("next(u) = " + repeated("(", 20000) + "u" + repeated(")", 20000) + ";"));
  CHECK_NOTHROW(parse_body(repeated("if (u) ", 20000) + ";"));
  const Plugin plugin = parse_with_update("#define D(a) a + a\nreal f(real a) { return " + repeated("D(", 40) + "a" +
                                          repeated(")", 40) + "; }");
  CHECK(plugin.accumulators.empty());
}

}  // namespace
}  // namespace halocline
