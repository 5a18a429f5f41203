// What a good config, in any of its spellings, turns into.
#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "config/config_fixture.hpp"
#include "config/problem_reader.hpp"

namespace halocline {
namespace {

using Kind = Boundary::Kind;
using Names = std::vector<std::string>;

const std::string closed = diffuse + "all = wall\n";

double get_value(const CellValues& values) { return std::get<Formula>(values.from).evaluate(); }

TEST_CASE_FIXTURE(ConfigFixture, "a config that spells out every section") {
  const Problem problem = load(R"ini(
plugin = diffuse.cl        # a comment, with (brackets) and 'quotes'
precision = float
[grid]
cells = 200
size = 0.1
origin = -0.02
[time]
end = 2*pi
dt = auto
cfl = 0.6
method = ssprk3
[parameters]
alpha = 35 / (7200 * 440.5)
[initial]
u = beta
[boundary]
xmin = robin(2, 3)
xmax = dirichlet(100 * sin(pi * t / 40))
[source.heater]
field = u
at = 0.05
value = file(pulse.csv)
[probe.sensor]
at = 0.08
[output]
every = 4
fields = none
diagnostics_steps = 10
probe_steps = 2
[devices]
use = 0,0                  # (0,0,0 is three workers on device 0)
shares = 3 1
[engine]
sweep = gpu
fuse = 4
tile = 16x8
)ini");
  CHECK(problem.precision == Precision::single);
  CHECK(problem.grid.cells == Index3{200, 1, 1});
  CHECK(problem.grid.spacing == Point{0.1 / 200, 0.1 / 200, 0.1 / 200});
  CHECK(problem.grid.centre(0, 0) == doctest::Approx(-0.01975));
  CHECK(problem.time.end == 2 * std::numbers::pi);
  CHECK_FALSE(problem.time.dt);
  CHECK(problem.time.cfl == 0.6);
  CHECK(get_value(problem.fields[0].initial) == 2 * (35 / (7200 * 440.5)));
  const auto& [low, high] = problem.fields[0].boundaries[0];
  const std::vector sides{low.coefficient.evaluate(), low.value.evaluate(), high.value.evaluate(20)};
  CHECK(sides == std::vector<double>{2, 3, 100});
  CHECK(std::get<Signal>(problem.sources.at(0).value).at(0.5) == 2);
  CHECK(problem.probes.at(0).name == "sensor");
  CHECK(problem.output.every == 4);
  CHECK(problem.output.fields.empty());
  CHECK(problem.output.diagnostics_steps == 10);
  CHECK(problem.output.probe_steps == 2);
  CHECK(problem.devices.use == "0,0");
  CHECK(problem.devices.shares == std::vector<double>{3, 1});
  CHECK(problem.engine.sweep == Sweep::gpu);
  CHECK(problem.engine.fuse == 4);
  CHECK(problem.engine.tile == std::vector{16, 8});
}

TEST_CASE_FIXTURE(ConfigFixture, "what is left out takes the plugin's default, or the solver's") {
  const Problem problem = load(closed);
  CHECK(problem.precision == Precision::double_);
  CHECK(problem.grid.spacing == Point{1, 1, 1});
  CHECK(problem.time.cfl == 0.5);
  CHECK(get_value(problem.fields[0].initial) == 0);
  CHECK(get_value(problem.parameters[1].value) == 2);
  CHECK(problem.output.fields == Names{"u"});
  CHECK(load(flow + "all = wall").time.cfl == 0.9);
}

TEST_CASE_FIXTURE(ConfigFixture, "a config as people save it gives the clean result") {
  const std::string clean = load(closed).resolved_config;
  for (const char* saved : {
           "\uFEFFplugin = diffuse.cl\r\n[grid]\r\ncells = 8 4\r\n[time]\r\nend = 1\r\n[boundary]\r\nall = wall",
           "; title\n\n\tplugin=diffuse.cl ; c\n[ grid ] # c\ncells=8 4#c\n[time]\nend = 1;\n[boundary]\nall=wall;c",
           "PLUGIN = \"diffuse.cl\"\n[Grid]\nCells = '8 4'\n[TIME]\nEnd\u00A0= “1”\n[Boundary]\nALL = \"wall\" # it's",
       }) {
    CHECK(load(saved).resolved_config == clean);
  }
  const Problem upper_case = load(diffuse + "ALL = Dirichlet(1)\n[engine]\nsweep = CPU\nfuse = Auto");
  CHECK(upper_case.fields[0].boundaries[1][1].kind == Kind::dirichlet);
  CHECK(upper_case.engine.sweep == Sweep::cpu);
}

TEST_CASE_FIXTURE(ConfigFixture, "lists and counts have many spellings") {
  for (const std::string cells : {"512 256", "512x256", "512 X 256", "512×256", "512, 256", "512,256", "(512, 256)",
                                  "[512 256]", "2^9 2 * 128", "5.12e2 256.0", "256*beta 256"}) {
    CHECK_MESSAGE(load(closed, {{"grid.cells", cells}}).grid.cells == (Index3{512, 256, 1}), cells);
  }
  CHECK(load(closed, {{"grid.cells", "1e6"}}).grid.cells == Index3{1000000, 1, 1});
  CHECK(load(closed, {{"time.steps", "0.3 / 0.1"}}).time.steps == 3);
  CHECK(load(closed, {{"grid.origin", "-1 -2"}}).grid.origin == Point{-1, -2, 0});
  CHECK(load(closed, {{"grid.origin", "-1 - 2"}}).grid.origin == Point{-3, -3, 0});
  CHECK(load(closed, {{"grid.size", "4, 1"}}).grid.spacing == Point{0.5, 0.25, 0.5});
}

TEST_CASE_FIXTURE(ConfigFixture,
                  "overrides take precedence, and the resolved config is independent of the working directory") {
  const Problem problem = load(closed + "[initial]\nu = file(données 1/a#;b.csv)",
                               {{"GRID.cells", "3 2"}, {"time.steps", "5"}, {"probe.p.at", "1 1"}});
  const Problem again = parse_problem(problem.resolved_config, "elsewhere/b.ini", {});
  CHECK(again.resolved_config == problem.resolved_config);
  CHECK(again.grid.cells == Index3{3, 2, 1});
  CHECK(again.time.steps == 5);
  CHECK_FALSE(again.time.end);
  CHECK(again.probes.at(0).at == Point{1, 1, 0});
}

TEST_CASE_FIXTURE(ConfigFixture, "the grid takes the shape of an input file") {
  const std::string config = "plugin = diffuse.cl\n[time]\nend = 1\n[boundary]\nall = wall\n[parameters]\nbeta = 1\n";
  CHECK(load(config + "alpha = FILE(\"données 1/a#;b.csv\")").grid.cells == Index3{3, 2, 1});
  CHECK(load(config + "alpha = file(pulse.csv:value)").grid.cells == Index3{2, 1, 1});
}

TEST_CASE_FIXTURE(ConfigFixture, "vectors expand, and states stay hidden") {
  const Problem problem = load(flow + "all = wall\n[initial]\nv_z = 0", {{"parameters.order", "4"}});
  CHECK(problem.fields.size() == 5);
  CHECK(problem.fields[2].component == 1);
  CHECK(problem.get_output_names() == Names{"h", "v_x", "v_y", "dye", "speed"});
  CHECK(problem.radius == 2);
  CHECK(load(flow + "all = wall\n[output]\nfields = speed, v").output.fields == Names{"speed", "v_x", "v_y"});
}

TEST_CASE_FIXTURE(ConfigFixture, "the most specific boundary condition wins") {
  const Problem problem =
      load(flow + "all = wall\nxmin = neumann(0)\nv.all = zero_gradient\nv_y.xmin = ghost(2)\nzmin = periodic");
  const auto on_xmin = [&](int field) { return problem.fields[field].boundaries[0][0].kind; };
  CHECK(on_xmin(0) == Kind::neumann);
  CHECK(on_xmin(1) == Kind::zero_gradient);
  CHECK(on_xmin(2) == Kind::ghost);
  CHECK(on_xmin(3) == Kind::none);
  CHECK(problem.fields[0].boundaries[1][1].kind == Kind::wall);

  const Problem layered = load(diffuse + "all = periodic\nxmin = absorbing(3)\nxmax = wall");
  CHECK(layered.periodic == std::array{false, true, false});
  CHECK(layered.absorbing[0] == std::array<Index, 2>{3, 0});
}

TEST_CASE_FIXTURE(ConfigFixture, "a mask sets the radius, and a plugin without dt counts steps") {
  const std::string config = "plugin = spread.cl\n[grid]\ncells = 8 4\n[time]\nsteps = 1\n";
  const Problem problem = load(config + "[parameters]\nm = [[1, 0, 0, 0, 0], [1, 1, 0, 0, 1]]");
  CHECK(problem.masks[0].size == Index3{5, 2, 1});
  CHECK(problem.masks[0].entries == std::vector{true, false, false, false, false, true, true, false, false, true});
  CHECK(problem.radius == 2);
  CHECK(problem.time.dt == 1);
  CHECK(problem.fields[0].boundaries[0][0].value.evaluate() == -HUGE_VAL);
  CHECK(load(config, {{"grid.cells", "8"}}).masks[0].entries == std::vector{true, true, false});
}

TEST_CASE_FIXTURE(ConfigFixture, "a line of probes includes both ends") {
  const Problem problem = load(closed + "[probe.line]\nfrom = 0 4\nto = 8 0\ncount = 5");
  REQUIRE(problem.probes.size() == 5);
  CHECK(problem.probes[1].name == "line[1]");
  CHECK(problem.probes[1].at == Point{2, 3, 0});
  CHECK(problem.probes[4].at == Point{8, 0, 0});
}

}  // namespace
}  // namespace halocline
