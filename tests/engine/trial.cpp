#include "engine/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace halocline::test {
namespace {

constexpr std::array formulas{"0.25", "0.5 - t", "0.25 + t * x / (1 + x * x) - y / (9 + y * y + z * z)",
                              "1 / (2 + x * x + y * y + 3 * z * z)"};

double formula_value(int formula, const Point& at, double t) {
  const auto [x, y, z] = at;
  return std::array{0.25, 0.5 - t, 0.25 + t * x / (1 + x * x) - y / (9 + y * y + z * z),
                    1 / (2 + x * x + y * y + 3 * z * z)}
      .at(formula);
}

constexpr const char* slopes = R"(
real slope_of_a(CELL) {
  real sum = laplacian(b) / 64 + x / (1 + x * x) * t;
  for (int axis = 0; axis < DIMS; ++axis) {
    for (int n = 1; n <= RADIUS; ++n) sum += (along(a, axis, -n) - a) / (n + 1) + (along(b, axis, n) - a) / (n + 2);
    sum += along(gain, axis, RADIUS) * along(rock, axis, -RADIUS);
  }
  if (diagonal) sum += at(a, RADIUS, -1, 1) - at(b, -1, RADIUS, -RADIUS) + at(rock, -1, -1, RADIUS) * at(gain, 1, 1, -1);
  return sum - a * b * b;
}
real slope_of_b(CELL) { return (a > b ? a - b : (a - b) / 2) + gain * (along(b, DIMS - 1, -RADIUS) + along(a, 0, 1) - b); }
real energy(CELL) { return a * a + along(b, 0, 1); }
)";

class Host {
 public:
  explicit Host(const Trial& trial) : trial_(trial) {}

  // The time derivative of every field.
  [[nodiscard]] Fields slopes(const Fields& state, double t, bool with_sources) const {
    Fields result{{"a", {}}, {"b", {}}, {"total", {}}, {"rock", {}}};
    Index3 cell{};
    for (cell[2] = 0; cell[2] < trial_.cells[2]; ++cell[2]) {
      for (cell[1] = 0; cell[1] < trial_.cells[1]; ++cell[1]) {
        for (cell[0] = 0; cell[0] < trial_.cells[0]; ++cell[0]) add_slopes(state, t, cell, with_sources, result);
      }
    }
    return result;
  }

 private:
  void add_slopes(const Fields& state, double t, Index3 cell, bool with_sources, Fields& result) const {
    const auto at = [&](const std::string& name, Index3 offset) {
      for (int axis = 0; axis < 3; ++axis) offset[axis] = axis < trial_.dims ? cell[axis] + offset[axis] : 0;
      return value(state, name, offset, t);
    };
    const auto along = [&](const std::string& name, int axis, int n) {
      Index3 offset{};
      offset[axis] = n;
      return at(name, offset);
    };
    const int radius = trial_.radius;
    const double a = at("a", {});
    const double b = at("b", {});
    const double x = centre(cell)[0];
    double sum = x / (1 + x * x) * t - a * b * b;
    for (int axis = 0; axis < trial_.dims; ++axis) {
      sum += (along("b", axis, -1) - 2 * b + along("b", axis, 1)) / std::pow(trial_.spacing(axis), 2) / 64;
      for (int n = 1; n <= radius; ++n)
        sum += (along("a", axis, -n) - a) / (n + 1) + (along("b", axis, n) - a) / (n + 2);
      sum += along("gain", axis, radius) * along("rock", axis, -radius);
    }
    if (trial_.box) {
      sum += at("a", {radius, -1, 1}) - at("b", {-1, radius, -radius}) +
             at("rock", {-1, -1, radius}) * at("gain", {1, 1, -1});
    }
    result["a"].push_back(sum + (with_sources ? source_density(cell, t) : 0));
    result["b"].push_back((a > b ? a - b : (a - b) / 2) +
                          at("gain", {}) * (along("b", trial_.dims - 1, -radius) + along("a", 0, 1) - b));
    result["total"].push_back(a * b);
    result["rock"].push_back(0);
  }

  [[nodiscard]] Point centre(Index3 cell) const {
    Point position{};
    for (int axis = 0; axis < trial_.dims; ++axis) {
      const Index count = trial_.cells[axis];
      if (trial_.periodic[axis]) cell[axis] = (cell[axis] % count + count) % count;
      position[axis] = (static_cast<double>(cell[axis]) + 0.5) * trial_.spacing(axis);
    }
    return position;
  }

  // A hat function around each point. Beyond a side, it is reflected as the homogeneous condition reflects `a`.
  [[nodiscard]] double source_density(const Index3& cell, double t) const {
    double density = 0;
    for (const Point& point : trial_.points) {
      double share = 0.01 * (1 + t);
      for (int axis = 0; axis < trial_.dims; ++axis) {
        const double h = trial_.spacing(axis);
        const auto count = static_cast<double>(trial_.cells[axis]);
        const auto hat = [&](double place) {
          return std::max(0.0, 1 - std::abs(place - static_cast<double>(cell[axis]))) / h;
        };
        const double place = point[axis] / h - 0.5;
        const auto get_reflection = [&](int side) {
          const std::string& kind = trial_.sides.at("a").at(2 * axis + side).kind;
          if (kind == "robin") return (1 / h - 0.75) / (1 / h + 0.75);
          return kind == "dirichlet" ? -1.0 : kind == "ghost" ? 0.0 : 1.0;
        };
        share *= hat(place) + (trial_.periodic[axis] ? hat(place - count) + hat(place + count)
                                                     : get_reflection(0) * hat(-1 - place) +
                                                           get_reflection(1) * hat(2 * count - 1 - place));
      }
      density += share;
    }
    return density;
  }

  // NOLINTNEXTLINE(misc-no-recursion): the manual defines a ghost by its mirror, which may be a ghost.
  [[nodiscard]] double value(const Fields& state, const std::string& name, Index3 cell, double t) const {
    for (int axis = 2; axis >= 0; --axis) {
      const Index count = trial_.cells[axis];
      const Index i = cell[axis];
      if (i >= 0 && i < count) continue;
      Index3 inner = cell;
      inner[axis] = trial_.periodic[axis] ? (i % count + count) % count : i < 0 ? -1 - i : 2 * count - 1 - i;
      const double mirror = value(state, name, inner, t);
      if (trial_.periodic[axis] || name == "gain") return mirror;

      const Trial::Side& side = trial_.sides.at(name).at(2 * axis + (i < 0 ? 0 : 1));
      const double distance = static_cast<double>(std::abs(i - inner[axis])) * trial_.spacing(axis);
      Point face = centre(cell);
      if (side.kind == "ghost") return formula_value(side.formula, face, t);
      face[axis] = i < 0 ? 0 : static_cast<double>(count) * trial_.spacing(axis);
      const double given = formula_value(side.formula, face, t);
      if (side.kind == "dirichlet") return 2 * given - mirror;
      if (side.kind == "neumann") return mirror + given * distance;
      // (ghost - mirror) / distance + 1.5 (ghost + mirror) / 2 = given
      if (side.kind == "robin") return (given + mirror * (1 / distance - 0.75)) / (1 / distance + 0.75);
      if (side.kind == "wall") return mirror;
      inner[axis] = i < 0 ? 0 : count - 1;
      return value(state, name, inner, t);
    }
    if (name == "gain") return formula_value(trial_.gain_formula, centre(cell), t);
    return state.at(name)[(cell[2] * trial_.cells[1] + cell[1]) * trial_.cells[0] + cell[0]];
  }

  const Trial& trial_;
};

Fields plus(Fields sum, double factor, const Fields& term) {
  for (auto& [name, values] : sum) {
    for (std::size_t cell = 0; cell < values.size(); ++cell) values[cell] += factor * term.at(name)[cell];
  }
  return sum;
}

struct Tableau {
  std::vector<std::vector<double>> stages;
  std::vector<double> weights;
};

}  // namespace

Trial::Trial(int dimensions, Dice& dice)
    : dims(dimensions),
      radius(dims == 1 ? dice.pick({1, 1, 2, 3, 5, 16}) : dice.pick({1, 1, 1, 2, 2, dims == 2 ? 8 : 3})),
      box(dims > 1 && dice.below(2) == 0),
      single(dice.below(2) == 0),
      method(dice.pick({"update", "update", "update", "stages", "forward_euler", "ssprk2", "ssprk3", "rk4"})),
      gain_formula(dice.below(4)),
      has_points(dice.below(2) == 0),
      equal_spacing(dice.below(2) == 0) {
  for (int axis = 0; axis < dims; ++axis) periodic[axis] = dice.below(4) == 0;
  for (const char* name : {"a", "b", "rock"}) {
    for (Side& side : sides[name]) {
      side.kind = dice.pick({"dirichlet", "neumann", "robin", "ghost", "zero_gradient", "wall"});
      side.formula = name[0] == 'r' ? dice.pick({0, 3}) : dice.below(4);
    }
  }
}

void Trial::resize(Dice& dice, Index most_cells) {
  do {
    for (int axis = 0; axis < dims; ++axis) {
      cells[axis] =
          dice.pick({1, 2, 3, 7, 16, 31, 64, 67, 1 + dice.below(50), 1 + dice.below(300), 1 + dice.below(9000)});
    }
  } while (cells[0] * cells[1] * cells[2] > most_cells);
  steps = dice.pick({1, 5, 12, 29});
  points.assign(has_points ? 3 : 0, {});
  for (Point& point : points) {
    for (int axis = 0; axis < dims; ++axis)
      point[axis] = dice.below(4 * static_cast<int>(cells[axis]) + 1) * spacing(axis) / 4;
  }
}

std::string Trial::config() const {
  const auto used = [&](const auto& values) {
    return fmt::format("{}", fmt::join(std::span(values).first(dims), " "));
  };
  Point size{};
  for (int axis = 0; axis < dims; ++axis) size[axis] = static_cast<double>(cells[axis]) * spacing(axis);
  std::string text = fmt::format(
      "plugin = test.cl\nprecision = {}\n[grid]\ncells = {}\nsize = {}\n[time]\nsteps = {}\ndt = {}\n{}\n"
      "[parameters]\ngain = {}\n[initial]\na = random(1)\nb = random(2)\nrock = random(3)\n"
      "[output]\ndiagnostics_steps = 13\n[boundary]\n",
      single ? "float" : "double", used(cells), used(size), steps, dt,
      method == "update" || method == "stages" ? "" : "method = " + method, formulas.at(gain_formula));
  for (const auto& [name, six] : sides) {
    for (int n = 0; n < 2 * dims; ++n) {
      const Side& side = six.at(n);
      const bool bare = side.kind == "wall" || side.kind == "zero_gradient";
      const std::string condition =
          bare ? side.kind
               : fmt::format("{}({}{})", side.kind, side.kind == "robin" ? "1.5, " : "", formulas.at(side.formula));
      text += fmt::format("{}.{}{} = {}\n", name, "xyz"[n / 2], n % 2 == 0 ? "min" : "max",
                          periodic.at(n / 2) ? "periodic" : condition);
    }
  }
  for (std::size_t n = 0; n < points.size(); ++n) {
    text += fmt::format("[source.s{0}]\nfield = a\nat = {1}\nvalue = 0.01 * (1 + t)\n[probe.p{0}]\nat = {1}\n", n,
                        used(points[n]));
  }
  return text;
}

std::string Trial::plugin() const {
  const std::string text = fmt::format(
      "//@ field total\n//@ field a\n//@ field rock\n//@ field b\n//@ parameter gain\n//@ option diagonal = {:d}\n"
      "//@ radius {}\n//@ shape {}\n{}{}",
      box, radius, box ? "box" : "star", method == "stages" ? "//@ stages 2\n" : "", slopes);
  if (method != "update" && method != "stages") {
    return text + "void rate(CELL) { ddt(a) = slope_of_a(HERE); ddt(b) = slope_of_b(HERE); ddt(total) = a * b; }\n";
  }
  return text + fmt::format(
                    "void update(CELL) {{\n  const real h = {};\n  next(a) = a + h * slope_of_a(HERE);\n"
                    "  next(b) = b + h * slope_of_b(HERE);\n  next(total) = total + h * a * b;\n}}\n",
                    method == "stages" ? "stage == 0 ? dt / 2 : dt" : "dt");
}

Fields Trial::solve_on_host(Fields state) const {
  const std::map<std::string, Tableau> methods{
      {"ssprk2", {{{}, {1}}, {0.5, 0.5}}},
      {"ssprk3", {{{}, {1}, {0.25, 0.25}}, {1.0 / 6, 1.0 / 6, 2.0 / 3}}},
      {"rk4", {{{}, {0.5}, {0, 0.5}, {0, 0, 1}}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}}}};
  const Tableau tableau = methods.contains(method) ? methods.at(method) : Tableau{{{}}, {1}};
  const Host host(*this);
  for (int step = 0; step < steps; ++step) {
    if (method == "stages") state = plus(state, dt / 2, host.slopes(state, step * dt, false));
    std::vector<Fields> rates;
    for (const std::vector<double>& factors : tableau.stages) {
      Fields stage = state;
      double time = step * dt;
      for (std::size_t n = 0; n < factors.size(); ++n) {
        stage = plus(stage, factors[n] * dt, rates[n]);
        time += factors[n] * dt;
      }
      rates.push_back(host.slopes(stage, time, true));
    }
    for (std::size_t n = 0; n < rates.size(); ++n) state = plus(state, tableau.weights[n] * dt, rates[n]);
  }
  return state;
}

}  // namespace halocline::test
