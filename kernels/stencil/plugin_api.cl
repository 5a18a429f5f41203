// The plugin API. It follows the engine's code in the program, so its unprefixed macros cannot affect that code.

#include "stencil/cell.cl"

HC_INLINE real hc_get_value(const hc_Cell* cell, int variable) { return cell->value[variable]; }
HC_INLINE real hc_get_position(const hc_Cell* cell, int axis) { return (real)cell->location.position[axis]; }
HC_INLINE real hc_get_time(const hc_Cell* cell) { return HC_IS_TIME_DEPENDENT ? (real)cell->time_row[0] : NAN; }
HC_INLINE real hc_get_dt(const hc_Cell* cell) { return cell->context->dt; }

// The offsets `i`, `j` and `k` are relative to the mask's central entry.
HC_INLINE bool hc_is_in_mask(constant int* entries, int columns, int rows, int planes, int i, int j, int k) {
  const int x = columns / 2 + i, y = rows / 2 + j, z = planes / 2 + k;
  return x >= 0 && x < columns && y >= 0 && y < rows && z >= 0 && z < planes && entries[(z * rows + y) * columns + x];
}

// The arguments that match CELL.
#define HERE                                                                                            \
  hc_cell, hc_get_position(hc_cell, 0), hc_get_position(hc_cell, 1), hc_get_position(hc_cell, 2),       \
      hc_get_time(hc_cell), hc_get_dt(hc_cell), hc_get_spacing(hc_cell, 0), hc_get_spacing(hc_cell, 1), \
      hc_get_spacing(hc_cell, 2), hc_cell->stage HC_NAMED_ARGUMENTS

#define CELL                                                                                                    \
  hc_Cell *const hc_cell, const real x, const real y, const real z, const real t, const real dt, const real dx, \
      const real dy, const real dz, const int stage HC_NAMED_PARAMETERS

#define at(name, i, j, k) hc_at(hc_cell, hc_near_##name, i, j, k)
#define along(name, axis, n) hc_along(hc_cell, hc_near_##name, axis, n)
#define laplacian(name) hc_laplacian(hc_cell, hc_near_##name)
#define unit_laplacian(name) hc_unit_laplacian(hc_cell, hc_near_##name)
#define spacing(axis) hc_get_spacing(hc_cell, axis)
#define varies(name) hc_varies[hc_varies_##name]
#define source(name) hc_get_source(hc_cell, hc_source_##name)
#define next(name) hc_cell->next[hc_next_##name]
#define ddt(name) hc_cell->ddt[hc_ddt_##name]

// Vendors disagree on which of two zeros, or of a number and NaN, is smaller. Of equal arguments, these return the
// first. min, max and clamp propagate NaN, so that they cannot hide a divergence; fmin and fmax ignore it, as OpenCL
// specifies. The test for NaN costs nothing where the second argument is a constant or an integer.
#define HC_WITH_OPERANDS(a, b, result)                  \
  ({                                                    \
    const __typeof__((a) + (b)) hc_a = (a), hc_b = (b); \
    result;                                             \
  })
// Two selections, rather than one on both conditions, let the first be a processor's min or max instruction.
#define HC_CHOOSE_OR_NAN(takes_second)                       \
  __typeof__(hc_a) hc_chosen = (takes_second) ? hc_b : hc_a; \
  hc_b == hc_b ? hc_chosen : hc_b
#undef min
#undef max
#undef fmin
#undef fmax
#undef clamp
#define min(a, b) HC_WITH_OPERANDS(a, b, HC_CHOOSE_OR_NAN(hc_b < hc_a))
#define max(a, b) HC_WITH_OPERANDS(a, b, HC_CHOOSE_OR_NAN(hc_a < hc_b))
#define fmin(a, b) HC_WITH_OPERANDS(a, b, hc_b < hc_a || hc_a != hc_a ? hc_b : hc_a)
#define fmax(a, b) HC_WITH_OPERANDS(a, b, hc_a < hc_b || hc_a != hc_a ? hc_b : hc_a)
#define clamp(value, min_value, max_value) min(max(value, min_value), max_value)

// The host substitutes these where the result is converted to an integer, which is undefined for NaN.
#define hc_index_min fmin
#define hc_index_max fmax
#define hc_index_clamp(value, min_value, max_value) fmin(fmax(value, min_value), max_value)

// The host adds this after the declaration of a local real, or of a small array or struct of reals, that has no value.
// The pointer is to const so that the compiler still counts the variable as uninitialized, which needs Clang 7.
// The loop is in the macro, since NVIDIA's compiler unrolls it only if its bound is a constant before inlining.
HC_INLINE void hc_store_nan(const real* values, int index) { ((real*)values)[index] = NAN; }
#define HC_FILL_COUNT(variable) (int)(sizeof(variable) <= 64 * sizeof(real) ? sizeof(variable) / sizeof(real) : 0)
#if defined(__clang_major__) && __clang_major__ < 7
#define HC_FILL_WITH_NAN(variable)
#else
#define HC_FILL_WITH_NAN(variable) \
  HC_UNROLL for (int hc_n = 0; hc_n < HC_FILL_COUNT(variable); ++hc_n) hc_store_nan((const real*)&variable, hc_n)
#endif

// Code whose result is undefined is an error from here on.
#pragma clang diagnostic error "-Warray-bounds"
#pragma clang diagnostic error "-Wdivision-by-zero"
#pragma clang diagnostic error "-Wimplicit-function-declaration"
#pragma clang diagnostic error "-Winteger-overflow"
#pragma clang diagnostic error "-Wnull-dereference"
#pragma clang diagnostic error "-Wreturn-stack-address"
#pragma clang diagnostic error "-Wreturn-type"
#pragma clang diagnostic error "-Wsometimes-uninitialized"
#pragma clang diagnostic error "-Wuninitialized"
#pragma clang diagnostic error "-Wunsequenced"
#pragma clang diagnostic ignored "-Wuninitialized-const-pointer"
