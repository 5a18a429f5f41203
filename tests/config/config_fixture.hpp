// A directory with a few plugins and input files, in which configs are loaded.
#pragma once

#include "config/problem_reader.hpp"
#include "scratch_directory.hpp"

namespace halocline {

struct ConfigFixture : ScratchDirectory {
  ConfigFixture() {
    write("diffuse.cl",
          "//@ field u\n//@ parameter alpha = 1\n//@ parameter beta = (2 * alpha)\n//@ cfl 0.5\n"
          "void update(CELL) { next(u) = u + dt * alpha * laplacian(u); }\nreal max_dt(CELL) { return beta; }");
    write("flow.cl",
          "//@ field h = 1\n//@ vector v\n//@ field dye\n//@ state memory\n//@ output speed\n//@ dimensions 1 2\n"
          "//@ option order = 2 of 2 4 20\n//@ radius order / 2\n//@ parameter g\n"
          "void rate(CELL) { ddt(h) = along(v[0], 0, 1); ddt(v_x) = g * along(h, 0, 1); }\n"
          "void output(CELL) { next(speed) = v_x; }");
    write("spread.cl",
          "//@ field u\n//@ mask m = [[0,1,0],[1,1,0],[0,0,0]]\n//@ radius m_radius\n//@ boundary ghost(-inf)\n"
          "void update(CELL) { next(u) = m(1, 0, 0) ? at(u, 1, 0, 0) : u; }");
    write("données 1/a#;b.csv", "1,2,3\n4,5,6\n");
    write("pulse.csv", "t,value\n0,0\n2,8\n");
  }

  Problem load(const std::string& text, const std::vector<Override>& overrides = {}) {
    return load_problem(write("a.ini", text), overrides);
  }
};

// The shortest configs of the first two plugins. They end inside [boundary], on lines 6 and 9.
inline const std::string diffuse = "plugin = diffuse.cl\n[grid]\ncells = 8 4\n[time]\nend = 1\n[boundary]\n";
inline const std::string flow =
    "plugin = flow.cl\n[grid]\ncells = 8 4\n[parameters]\ng = 1\n[time]\nend = 1\ndt = 0.1\n[boundary]\n";

}  // namespace halocline
