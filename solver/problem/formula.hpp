// A parsed formula of x, y, z and t, which the host can evaluate and the engine can compile.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/error.hpp"
#include "common/grid.hpp"

namespace halocline {

// Bounds of a formula over a box of positions and a time span.
struct FormulaBounds {
  Interval range;
  double time_variation = 0;  // upper bound on |f(x, t1) - f(x, t2)| at any one position x
};

class Formula {
 public:
  struct Node;

  // Where a formula of space is evaluated.
  struct Site {
    Point position{};
    std::uint64_t cell_number = 0;  // the flat index, for random()
  };

  // The arguments over which a formula is bounded.
  struct Domain {
    std::array<Interval, 3> position{};
    Interval time{};
    std::optional<std::uint64_t> cell_number{};  // set if `position` is a single cell
    int time_occurrence = 0;                     // FormulaBounds::time_variation counts only this occurrence of t
  };

  Formula() : Formula(0) {}
  explicit Formula(double constant);
  // `nodes` are in postfix order.
  explicit Formula(std::vector<Node> nodes);

  [[nodiscard]] bool uses_space() const;
  [[nodiscard]] bool uses_time() const;
  [[nodiscard]] bool uses_random() const;
  [[nodiscard]] bool is_constant() const { return !uses_space() && !uses_time(); }
  [[nodiscard]] bool is_zero() const { return is_constant() && evaluate() == 0; }
  // Whether all constants in the formula are finite.
  [[nodiscard]] bool is_finite() const;
  // Whether `to_opencl` gives the same bits on every vendor.
  [[nodiscard]] bool is_portable() const;
  // Whether a device evaluates it, with results that may differ between vendors.
  [[nodiscard]] bool differs_by_vendor() const { return uses_space() && !is_portable(); }

  [[nodiscard]] int count_time_occurrences() const;
  // Whether it calls random() with a seed that depends on t. The host functions below use the mean of such noise.
  [[nodiscard]] bool uses_time_noise() const;

  // Throws std::logic_error if the formula uses space.
  [[nodiscard]] double evaluate(double time = 0) const;
  [[nodiscard]] double evaluate(double time, const Site& site) const;
  [[nodiscard]] FormulaBounds bound(const Domain& domain) const;

  // Returns an OpenCL C expression of type `hc_high_precision` over `x`, `y`, `z`, `t`, `cell_number` and the functions
  // that formula_functions.cpp shares with the kernels. Constants are appended to `numbers` and read as `numbers[N]`,
  // so that changing one does not recompile the program.
  [[nodiscard]] std::string to_opencl(std::vector<double>& numbers) const;

 private:
  std::shared_ptr<const std::vector<Node>> nodes_;  // in postfix order
};

}  // namespace halocline
