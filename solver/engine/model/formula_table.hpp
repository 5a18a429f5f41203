// A problem's formulas as kernel code.
#pragma once

#include <string>
#include <vector>

#include "engine/model/constant_table.hpp"
#include "engine/model/field_table.hpp"

namespace halocline {

// The literals of the formulas are appended to the constants of the grid and the sponge.
struct FormulaTable : ConstantTable {
  FormulaTable(const Problem& problem, const FieldTable& fields);

  struct Entry {
    // An expression of HC_FORMULA_PARAMETERS if `uses_space`, else of `context` and `time_row`.
    std::string code;
    bool uses_space = false;
    bool is_tabulated = false;
  };
  // The computed parameters, then the boundaries, then the arrays' initial values.
  std::vector<Entry> entries;
  int first_boundary = 0;
  int first_initial = 0;
  std::vector<int> boundary_formulas;  // [array][axis][side]; the Robin coefficient's formula is the next
  std::vector<int> initial_formulas;   // [array]

  // The table of a boundary formula that depends only on position. Each worker fills it once.
  struct Face {
    int formula = 0;
    int axis = 0;
    int side = 0;
    bool is_at_ghost = false;  // evaluated at the ghost cells' centres, and not on the boundary
    Box ghosts;                // whose index along `axis` is their depth
    Index start = 0;           // in the table of all faces
  };
  std::vector<Face> faces;
  Index boundary_table_size = 0;

  // The host evaluates these, for the time table's columns from 1 on.
  std::vector<Formula> time_formulas;

 private:
  // Both return the index of the new entry.
  int add_formula(const Formula& formula);
  int add_boundary(const Problem& problem, const Formula& formula, int side, bool is_at_ghost);
};

}  // namespace halocline
