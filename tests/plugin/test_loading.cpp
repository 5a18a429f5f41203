// A plugin's directives, includes and search path, and its compiler's log.
#include "expected_error.hpp"
#include "plugin/build_log.hpp"
#include "plugin/loader.hpp"
#include "scratch_directory.hpp"

namespace halocline {
namespace {

using Kind = Declaration::Kind;

const std::string minimal = "//@ field u\nvoid update(CELL) { next(u) = u; }\n";

Plugin with_lines(const std::string& lines) { return parse_plugin(minimal + lines, "p.cl"); }

TEST_CASE("directives declare names and settings") {
  const Plugin plugin = parse_plugin(R"(// First line.
// Second line.
//@ field u = (1 / 3)    The value
//@ PARAMETER k=2e-5 // A rate
//@ option order = 4 of 2, 4 6  Of accuracy
//@ option count = 1 of the passes
//@ mask m = [[0, 1], [1, 1]]
//@ radius order / 2   // why
//@ shape Box
//@ stages 3
//@ cfl = 0.4
//@ dimensions 2 3
//@ boundary ghost(-inf)
/* //@ field commented */
#if 0
//@ field disabled
#endif
void update(CELL) { next(u) = u; })",
                                     "directory/mine.cl");
  CHECK(plugin.name == "mine");
  CHECK(plugin.description == "First line.\nSecond line.");
  const std::vector<Declaration>& names = plugin.declarations;
  REQUIRE(names.size() == 5);
  CHECK(names[0].default_text == "(1 / 3)");
  CHECK(names[0].description == "The value");
  CHECK(names[1].kind == Kind::parameter);
  CHECK(names[1].description == "A rate");
  CHECK(names[1].where.prefix() == "directory/mine.cl:4: ");
  CHECK(names[2].choices == std::vector{2, 4, 6});
  CHECK(names[3].description == "of the passes");
  CHECK(names[4].default_text == "[[0, 1], [1, 1]]");
  CHECK(plugin.radius.text == "order / 2");
  CHECK(plugin.box);
  CHECK(plugin.stages == 3);
  CHECK(plugin.cfl == 0.4);
  CHECK(plugin.dimensions == std::set{2, 3});
  CHECK(plugin.boundary->text == "ghost(-inf)");
}

TEST_CASE("a bad directive is rejected at its line") {
  check_rejections({{"//@ feild v", "p.cl:3: unknown directive 'feild'; did you mean 'field'?"},
                    {"//@ field", "has no name"},
                    {"//@ field a,b", "one name per line"},
                    {"//@ field 2a", "is not a name"},
                    {"//@ field " + repeated("a", 65), "more than 64"},
                    {"//@ parameter u", "already taken by field 'u' at p.cl:1"},
                    {"//@ vector v\n//@ field v_z", "p.cl:4: the name 'v_z' is already taken"},
                    {"//@ field dt", "reserved by the plugin API"},
                    {"//@ field float4", "reserved by OpenCL C"},
                    {"//@ field hc_cell", "starts with hc_"},
                    {"//@ sum time", "diagnostics.csv"},
                    {"//@ parameter k 5", "write //@ parameter k = DEFAULT"},
                    {"//@ parameter k = 1 / 3", "cannot tell whether the default ends"},
                    {"//@ parameter k = (1", "do not match"},
                    {"//@ option n = 1.5", "whole number"},
                    {"//@ option n = 1 of 2 4", "not among the choices"},
                    {"//@ vector v = 1", "takes no default"},
                    {"//@ radius 1\n//@ radius 2", "already given at p.cl:3"},
                    {"//@ shape cross", "unknown shape"},
                    {"//@ stages 0", "from 1 to 16"},
                    {"//@ cfl 0,5", "cfl cannot be"},
                    {"//@ dimensions 4", "some of 1 2 3"},
                    {"//@ previous u in w", "'w' is not a scalar field"},
                    {"//@ field v \\\nint a;", "backslash"},
                    {"//@ field step\nreal f(CELL) { return step(0, u); }", "p.cl:3: 'step' is also called"},
                    {"//@ field N\n#define N 3", "also defined as a macro"},
                    {"/* open", "p.cl:3: this comment never ends"},
                    {"real f(CELL) {\nreturn (u; }", "p.cl:4: this '(' is never closed"},
                    {"#if DIMS > 1", "never ends"},
                    {"#include <math.h>", "only its own files"},
                    {"#include \"gone.h\"", "p.cl:3: cannot read 'gone.h'"},
                    {repeated(" ", 1 << 20), "exceed the limit"}},
                   with_lines);
  check_rejected("declares no field", [] { parse_plugin("", "p.cl"); });
}

TEST_CASE("includes are relative to their file, and each line remembers its origin") {
  ScratchDirectory directory;
  directory.write("parts/a.h", "#pragma once\n#include \"b.h\"\n//@ parameter k\n");
  directory.write("parts/b.h", "\uFEFF#ifndef B\r\n#define B\r\n#include \"a.h\"\r\nconstant int b = 1;\r\n#endif");
  directory.write("p.cl", "#include \"parts/a.h\"\n#include \"parts/b.h\"\n" + minimal);
  const Plugin plugin = load_plugin("p.cl", directory.path(), {});
  CHECK(plugin.text.contains("int b"));
  CHECK(plugin.text.find("int b") == plugin.text.rfind("int b"));
  CHECK(plugin.declarations.at(0).where.prefix().ends_with("/parts/a.h:3: "));
  CHECK(plugin.declarations.at(1).where.prefix().ends_with("/p.cl:3: "));

  directory.write("loop.cl", "#include \"loop.cl\"\n");
  check_rejected("nest more than 32", [&] { load_plugin("loop.cl", directory.path(), {}); });
}

TEST_CASE("the search path comes before the shipped plugins, in its own order") {
  ScratchDirectory directory;
  const auto first = directory.write("one/heat.cl", minimal);
  directory.write("two/heat.cl", minimal);
  const auto mine = directory.write("two/mine.cl", minimal);
  const std::string root = directory.path().string();
  setenv("HALOCLINE_PLUGIN_PATH", (root + "/gone::" + root + "/one:" + root + "/two").c_str(), 1);
  CHECK(load_plugin("heat", "", {}).path == first);
  CHECK(load_plugin("mine", "", {}).path == mine);
  CHECK(load_plugin("wave", "", {}).name == "wave");
  check_rejected("did you mean 'mine'?", [] { load_plugin("mien", "", {}); });
  unsetenv("HALOCLINE_PLUGIN_PATH");
}

TEST_CASE("each driver's log is mapped to the plugin's lines") {
  const Plugin plugin = with_lines("");
  const auto mapped = [&](const std::string& log) { return map_build_log(log, plugin, 101); };
  CHECK(mapped("error: /cache/tempfile.cl:102:7: expected ';'\nDevice failed") == "p.cl:2: expected ';'");
  CHECK(mapped("<kernel>:101:1: warning: unused\n<kernel>:102:7: error: expected ';'\n  ^") == "p.cl:2: expected ';'");
  CHECK(mapped("input.cl:9:1: error: use of undeclared identifier 'hc_next_w'\ninput.cl:102:3: note: expanded")
            .starts_with("p.cl:2: next(w) is not available here"));
  CHECK(mapped("<kernel>:9:1: error: not the plugin's") == "<kernel>:9:1: error: not the plugin's");
}

}  // namespace
}  // namespace halocline
