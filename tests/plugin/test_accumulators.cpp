// Which fields only record the solution. A field that can influence the solution must never be among them.
#include <doctest/doctest.h>

#include "plugin/loader.hpp"

namespace halocline {
namespace {

using Names = std::set<std::string>;

Names find_in_code(const std::string& code) {
  return parse_plugin("//@ field u\n//@ field a\n//@ field b\n" + code, "p.cl").accumulators;
}

Names find_in_update(const std::string& body, const std::string& helpers = "") {
  return find_in_code(helpers + "\nvoid update(CELL) { next(u) = u + dt * laplacian(u); " + body + " }");
}

TEST_CASE("fields that record the solution are accumulators") {
  const std::string helpers =
      "real square(real q) { return q * q; }\nvoid record(CELL, real q) { next(a) = a + q; }\n"
      "#define ADD(f, q) next(f) = f + dt * (q);\n#define PASTE(p, q) p##q";
  for (const std::string body :
       {"next(a) = a + dt * u * u;", "if (u > a) next(a) = u;", "if (a == 0 && u > 0.1) next(a) = t;",
        "const real m = max(a, u); next(a) = m;", "next(a) = a + u; next(b) = b + a;",
        "const real m = max(a, u), q = (real)2 * u; next(a) = m; next(u) += q;",
        "next(a) = square(a); next(u) += square(u);", "record(HERE, u + b);", "ADD(a, u) ADD(b, a)",
        "PASTE(ne, xt)(a) = a + along(u, 0, 1);", "if (a > 0) { next(b) = 1; } else next(a) = 1; next(u) += 1;",
        "for (int i = 0; i < DIMS; ++i) { next(a) += a * along(u, i, 1); next(u) += along(u, i, 1); }"}) {
    CHECK_MESSAGE((find_in_update(body, helpers) == Names{"a", "b"}), body);
  }
  CHECK(find_in_code("void rate(CELL) { ddt(u) = laplacian(u) + b; ddt(a) = u; }") == Names{"a"});
  CHECK(find_in_update("", "void finish_step(CELL) { next(a) = max(a, u); next(u) = u + b; }") == Names{"a"});
  CHECK(find_in_update("", "real energy(CELL) { return laplacian(a); }") == Names{"a", "b"});
  CHECK(find_in_update("next(v[0]) = v_x + u;", "//@ vector v") == Names{"a", "b", "v"});
}

TEST_CASE("a field that can influence a field read at an offset is not an accumulator") {
  const std::string helpers =
      "real get_a(CELL) { return a; }\nreal get_flag(CELL) { if (a > 0) return 1; return 0; }\n"
      "void set_u(CELL, real q) { next(u) = q; }\nvoid reset_u(CELL) { set_u(HERE, 0); }\n"
      "void copy(real* to, real from) { *to = from; }\nvoid load(CELL, real to[1]) { to[0] = a; }\n"
      "typedef struct { real q; } S;\n#if DIMS > 1\n#define Q 0\n#else\n#define Q a\n#endif";
  for (const std::string body : {"next(u) += dt * a; next(a) = a + dt * laplacian(u);",
                                 "next(u) -= dt * a; next(a) = a + dt * (u - a);",
                                 "next(b) = laplacian(a);",
                                 "const real m = a; real n; n = m; next(u) = n;",
                                 "if (a > 0) next(u) = 0;",
                                 "if (a > 0) next(b) = 0; else if (t > 0) { next(u) = 0; }",
                                 "if (a > 0) return; next(u) = 0;",
                                 "if (a > 0) goto end; next(u) = 0; end:;",
                                 "for (int i = 0; i < 3; ++i) { if (a > i) break; next(u) += 1; }",
                                 "int n = 0; while (n < a) ++n; next(u) = n;",
                                 "do next(u) += 1; while (next(u) < a);",
                                 "switch ((int)a) { case 0: next(u) = 0; }",
                                 "real m = 0; a > 0 && (m = 1); next(u) = m;",
                                 "real m, n; m = n = a; next(u) = n;",
                                 "next(u) = get_a(HERE);",
                                 "next(u) = get_flag(HERE);",
                                 "set_u(HERE, a);",
                                 "if (a > 0) reset_u(HERE);",
                                 "real m; copy(&m, a); next(u) = m;",
                                 "real m[1]; load(HERE, m); next(u) = m[0];",
                                 "real m; real* p = &m; *p = a; next(u) = m;",
                                 "real m[1]; real* p = m; p[0] = a; next(u) = m[0];",
                                 "real* p = &next(u); *p = a;",
                                 "real m; fract(a, &m); next(u) = m;",
                                 "real m[2] = {0, 0}; m[a > 0] = 1; next(u) = m[0];",
                                 "S s; s.q = a; next(u) = s.q;",
                                 "next(u) = Q;"}) {
    CHECK_MESSAGE(find_in_update(body, helpers) == Names{"b"}, body);
  }
  CHECK(find_in_update("next(u) += a; next(a) = b;").empty());
  CHECK(find_in_update("if (a > 0)\n#if DIMS > 1\nnext(b) = 0;\n#else\nnext(u) = 0;\n#endif\n").empty());
  CHECK(find_in_update("", "//@ previous u in a") == Names{"b"});
  CHECK(find_in_code("void rate(CELL) { ddt(u) = laplacian(u); }\nvoid to_conserved(CELL) {}\n"
                     "void from_conserved(CELL) { next(u) = u / a; }") == Names{"b"});
}

TEST_CASE("the shipped physical models have no accumulators") {
  for (const std::string name : {"cahn_hilliard", "euler", "gray_scott", "heat", "shallow_water", "wave"}) {
    CHECK_MESSAGE(load_plugin(name, "", {}).accumulators.empty(), name);
  }
  CHECK(load_plugin("accumulate", "", {}).accumulators == Names{"total"});
}

}  // namespace
}  // namespace halocline
