// Bad configs, and the place and cause that each is rejected with.
#include "config/config_fixture.hpp"
#include "expected_error.hpp"

namespace halocline {
namespace {

TEST_CASE_FIXTURE(ConfigFixture, "lines that cannot be read") {
  check_rejections({{"[grid", "a.ini:8: cannot read the header"},
                    {"[]", "has no name"},
                    {"cells: 4", "write KEY = VALUE"},
                    {"[gird]", "did you mean 'grid'?"},
                    {"[grid]\nsise = 1", "a.ini:9: unknown key 'sise' in [grid]; did you mean 'size'?"},
                    {"precision = float", "it belongs above the first section"},
                    {"[grid]\nCELLS = 4", "a.ini:9: 'cells' is given twice, here and on line 3"},
                    {"[grid]\nsize =", "has no value"},
                    {"[probe]", "write probe.NAME"},
                    {"[probe.<b>,]", "cannot name a probe"},
                    {"[grid]\nsize = " + repeated("1;", 4'000'000), "beyond the limit"},
                    {repeated("#", 9'000'000), "the limit is 8388608"}},
                   [&](const std::string& lines) { load(diffuse + "all = wall\n" + lines); });
}

TEST_CASE_FIXTURE(ConfigFixture, "values that are ambiguous, unknown or out of range") {
  check_rejections({{"grid.size=0,5", "--grid.size: the comma in '0,5' is ambiguous"},
                    {"grid.size=1,5 2,5", "ambiguous"},
                    {"parameters.alpha=0,5", "ambiguous"},
                    {"grid.cells=1,000", "ambiguous"},
                    {"grid.cells=1 000", "ambiguous"},
                    {"grid.cells=1.000", "ambiguous"},
                    {"grid.cells=2.5", "whole number"},
                    {"grid.cells=-1", "whole number"},
                    {"grid.cells=2 2 2 2", "one to three"},
                    {"grid.cells=1e9 1e9 1e9", "more than the limit"},
                    {"grid.size=1 2 3", "3 values for a 2D grid"},
                    {"grid.size=0", "above 0"},
                    {"cells=4", "write --grid.cells"},
                    {"precision=flaot", "did you mean 'float'?"},
                    {"plugin=haet", "did you mean 'heat'?"},
                    {"time.end=-1", "0 or more"},
                    {"time.end=1/0", "not finite"},
                    {"time.end=1\n[grid]", "line break"},
                    {"time.dt=0", "above 0"},
                    {"time.cfl=1.5", "at most 1"},
                    {"time.method=rk4", "no method applies"},
                    {"parameters.Alpha=1", "did you mean 'alpha'?"},
                    {"parameters.alpha=beta", "alpha -> beta -> alpha"},
                    {"parameters.alpha=x", "'alpha' varies"},
                    {"initial.U=1", "did you mean 'u'?"},
                    {"initial.u=t", "a formula of x, y and z"},
                    {"initial.u=file(pulse.csv)", "cannot read 'pulse.csv'"},
                    {"output.fields=w", "no field 'w'"},
                    {"devices.shares=1 0", "above 0"},
                    {"engine.fuse=0", "whole number"},
                    {"probe.p.at=1", "the grid is 2D"},
                    {"probe.p.at=9 1", "x = 9 lies outside"},
                    {"probe.p.count=1e9", "to 100000"},
                    {"source.s.at=1 1", "'value' is missing"}},
                   [&](const std::string& option) {
                     const std::size_t equals = option.find('=');
                     load(diffuse + "all = wall", {{option.substr(0, equals), option.substr(equals + 1)}});
                   });
}

TEST_CASE_FIXTURE(ConfigFixture, "boundaries that are missing, contradictory or without effect") {
  check_rejections({{"xmin = wall", "a.ini:9: field 'h' has no boundary condition on xmax"},
                    {"all = dirichelt(0)", "did you mean 'dirichlet'?"},
                    {"all = 0", "like periodic or dirichlet(0)"},
                    {"all = dirichlet", "write dirichlet(VALUE)"},
                    {"all = dirichlet(0,5)", "no comma in decimals"},
                    {"all = wall\nxmin = periodic", "a.ini:11: axis x is only partly periodic"},
                    {"all = periodic\nh.all = wall", "only partly periodic"},
                    {"all = dirichlet(1)", "must name its field"},
                    {"all = wall\nv.all = dirichlet(1)", "must name its field"},
                    {"all = wall\nH.all = wall", "did you mean 'h'?"},
                    {"all = wall\ndye.all = dirichlet(1)", "has no effect"},
                    {"all = wall\nh.all = ghost(random(1))", "random() has no value"},
                    {"all = robin(-2, 0)", "undetermined"},
                    {"all = absorbing(3)", "take 6 of 4 cells"},
                    {"all = wall\nh.xmin = absorbing(1)", "acts on all fields"}},
                   [&](const std::string& lines) { load(flow + lines); });
}

TEST_CASE_FIXTURE(ConfigFixture, "a config that does not suit its plugin or its files") {
  const std::string walled = flow + "all = wall\n";
  const std::string spread = "plugin = spread.cl\n[grid]\ncells = 2 3\n[time]\nsteps = 1\n";
  check_rejections({{"", "a.ini: 'plugin' is missing"},
                    {"plugin = flow", "write flow.cl"},
                    {"plugin = flow.cl", "'cells' is missing"},
                    {"plugin = flow.cl\n[grid]\ncells = 2 2 2", "does not run in 3D"},
                    {"plugin = flow.cl\n[grid]\ncells = 2", "add g = ... in [parameters]"},
                    {"plugin = spread.cl\n[grid]\ncells = 2", "the run has no length"},
                    {walled + "[time]\nsteps = 1", "both 'end' and 'steps'"},
                    {walled + "[parameters]\norder = 3", "choose from 2, 4, 20"},
                    {walled + "[parameters]\norder = 20", "flow.cl:8: the radius in 2D is 10"},
                    {walled + "[initial]\nv_z = 1", "no component 'v_z'"},
                    {walled + "[initial]\nmemory = 1", "no field 'memory'"},
                    {walled + "[source.s]\nat = 1 1\nvalue = 1", "'field' is missing"},
                    {"precision = float\n" + walled + "[initial]\nh = 1e39", "too large for a float"},
                    {spread + "[initial]\nu = file(données 1/a#;b.csv)", "a.ini:7: the array has shape (2, 3)"},
                    {spread + "[initial]\nu = file(données 1/a#;b.csv)", "it is transposed"},
                    {spread + "[parameters]\nm = [[1,1],[1]]", "different lengths"},
                    {spread + "[parameters]\nm = [2]", "where 0 or 1 belongs"},
                    {spread + "[parameters]\nm = [0]", "has no 1"},
                    {spread + "[parameters]\nm = [1" + repeated(",1", 15) + "]", "limit of 15"}},
                   [&](const std::string& text) { load(text); });
  check_rejected("has no max_dt", [&] { load(walled, {{"time.dt", "auto"}}); });
}

}  // namespace
}  // namespace halocline
