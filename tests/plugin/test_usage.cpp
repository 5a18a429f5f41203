// What the scan finds in a plugin's code. The engine skips whatever it does not find, so it must never miss.
#include <algorithm>

#include "expected_error.hpp"
#include "plugin/loader.hpp"

namespace halocline {
namespace {

using Names = std::set<std::string>;

Plugin with_code(const std::string& code) {
  return parse_plugin("//@ field u\n//@ field w\n//@ vector v\n//@ parameter k\n" + code, "p.cl");
}

Plugin assigning(const std::string& value, const std::string& helpers = "") {
  return with_code(helpers + "\nvoid update(CELL) { next(u) = " + value + "; }");
}

TEST_CASE("neighbours are found through helpers and macros") {
  struct Case {
    std::string value, helpers;
    Names neighbours;
  };
  const Names all{"u", "w", "v", "k"};
  const std::vector<Case> cases{
      {"u + w /* at(w, 1, 0, 0) */", "", {}},
      {"laplacian(w) + along(k, 0, 1)", "", {"w", "k"}},
      {"at(v_y, 1, 0, 0)", "", {"v"}},
      {"unit_laplacian(v[0])", "", {"v"}},
      {"f(HERE)", "real g(CELL) { return laplacian(w); }\nreal f(CELL) { return g(HERE); }", {"w"}},
      {"u", "real unused(CELL) { return laplacian(w); }", {}},
      {"D(w)", "#define E(n, q) along(q, 0, n)\n#define D(q) E(1, q) - \\\n E(-1, q)", {"w"}},
      {"f(HERE)",
       "#if DIMS > 1\nreal f(CELL) { return laplacian(w); }\n#else\nreal f(CELL) { return laplacian(k); }\n#endif",
       {"w", "k"}},
      {"L(w)", "#define L laplacian", all},
      {"C(x)", "#define C(axis) laplacian(v_##axis)", all}};
  for (const Case& row : cases) {
    CHECK_MESSAGE(assigning(row.value, row.helpers).update->neighbours == row.neighbours, row.value);
  }
}

TEST_CASE("reads, assignments, sources and time are found per hook") {
  const Plugin plugin = with_code(
      "real lerp(real t, real dt) { return t * dt; }\n"
      "void update(CELL) { next(u) = lerp(w, 1) + source(u); next(v[0]) = dt; }\n"
      "real energy(CELL) { return k * t; }");
  CHECK(plugin.update->read == Names{"w"});
  CHECK(plugin.update->assigned == Names{"u", "v"});
  CHECK(plugin.update->sources == Names{"u"});
  CHECK((plugin.update->dt && !plugin.update->time));
  CHECK((plugin.energy->time && !plugin.energy->dt));
  CHECK_FALSE(plugin.max_dt);
}

TEST_CASE("only exactly rounded arithmetic is portable") {
  CHECK(assigning("fma(sqrt(u), fabs(w), min(u, w) / 2)").portable);
  CHECK(assigning("dot(u)", "real dot(real a) { return a; }").portable);
  CHECK_FALSE(assigning("exp(u)").portable);
  CHECK_FALSE(assigning("native_sqrt(u)").portable);
  CHECK_FALSE(assigning("APPLY(sin, u)", "#define APPLY(f, a) f(a)").portable);
}

TEST_CASE("annotations keep the line numbers, and unroll only loops over offsets") {
  const Plugin plugin = with_code(
      "void update(CELL) {\n"
      "  for (int n = 0; n < 1000; ++n) next(u) += along(u, 0, 1);\n"
      "  real a = 0; for (int i = 0; i < 1000; ++i) a += u;\n}");
  CHECK(std::ranges::count(plugin.code, '\n') == std::ranges::count(plugin.text, '\n'));
  CHECK(plugin.code.contains("static inline __attribute__((always_inline)) void update"));
  CHECK(plugin.code.contains("_Pragma(\"unroll\") for (int n"));
  CHECK(plugin.code.contains("= 0; for (int i"));
}

TEST_CASE("hooks that the engine does not support are rejected") {
  const std::string update = "void update(CELL) { next(u) = u; }\n";
  const std::string rate = "void rate(CELL) { ddt(u) = u; }\n";
  check_rejections({{"", "the plugin has no update or rate hook"},
                    {"void update(void) {}", "p.cl:5: 'update' must take exactly CELL"},
                    {"real update(CELL) { return u; }", "write void update(CELL)"},
                    {update + rate, "p.cl:6: the plugin has both"},
                    {update + "float energy(CELL) { return u; }", "write real energy(CELL)"},
                    {"void update(CELL) { ddt(u) = 1; }", "assign next(...)"},
                    {"void update(CELL) { next(U) = 1; }", "did you mean 'u'?"},
                    {"void update(CELL) { next(k) = 1; }", "cannot assign the parameter 'k'"},
                    {update + "//@ output p", "nothing computes the output 'p'"},
                    {update + "//@ max peak", "define real peak(CELL)"},
                    {rate + "//@ stages 2", "//@ stages is invalid with rate()"},
                    {rate + "void to_conserved(CELL) {}", "has no inverse"},
                    {rate + "void to_conserved(CELL) { next(u) = laplacian(u); }", "cannot read its neighbours"},
                    {"//@ previous u in w\nvoid update(CELL) { next(u) = laplacian(w); }", "only read it at the cell"},
                    {"real f(real a) { return f(a); }\nvoid update(CELL) { next(u) = f(u); }", "calling itself"},
                    {"#define MAKE(f) void f(CELL) {}\nMAKE(update)", "write the function out"}},
                   with_code);
}

}  // namespace
}  // namespace halocline
