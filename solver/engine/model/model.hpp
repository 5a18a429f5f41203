// Everything that the engine derives from a problem before it knows the devices. Workers share it and only read it.
#pragma once

#include "engine/model/field_table.hpp"
#include "engine/model/formula_table.hpp"
#include "engine/model/point_stencils.hpp"
#include "engine/model/stage_table.hpp"

namespace halocline {

struct Model {
  // `source_problem` must outlive the model.
  explicit Model(const Problem& source_problem);

  const Problem& problem;
  StabilityLimit limit;
  FieldTable fields;
  StageTable stages;
  FormulaTable formulas;
  Points points;

  std::vector<const Declaration*> diagnostics;  // the plugin's own, which follow the energy
  int channel_count = 1;                        // of a colour image; each channel is solved separately
  bool is_time_dependent = false;               // whether any kernel reads the time table
  bool is_portable = true;                      // whether every vendor gives the same bits
  bool measures_neighbours = false;             // whether a hook outside stepping reads a prognostic field at an offset

  [[nodiscard]] std::size_t real_bytes() const { return bytes_per_real(problem.precision); }
  [[nodiscard]] bool checks_rounding() const {
    return problem.precision == Precision::single && problem.time.rounding_tolerance;
  }
  // Whether the stability limit depends on the values that the boundary conditions on this side give.
  [[nodiscard]] bool imposes_limit(int axis, int side) const;

  // A row of the time table holds what depends on time alone: t, the formulas of t, then the sources' densities.
  [[nodiscard]] Index get_first_source_column() const { return 1 + std::ssize(formulas.time_formulas); }
  [[nodiscard]] Index get_time_column_count() const;
  void append_time_row(double time, std::vector<double>& rows) const;
};

}  // namespace halocline
