// The types and constants that the host and the kernels share. This file is compiled as C++ and as OpenCL C, and `long`
// has 64 bits in both.
#ifndef HC_ABI_H
#define HC_ABI_H

typedef struct {
  long at[3];  // x first
} hc_Index;

// The cells from `begin` up to but without `end`.
typedef struct {
  hc_Index begin, end;
} hc_Box;

// Maps indices of the whole grid to offsets in a buffer that holds part of it.
typedef struct {
  long origin;  // the offset of cell (0, 0, 0), which may lie outside the buffer
  long pitch[3];
} hc_Layout;

// The first argument of every kernel.
typedef struct {
  hc_Index cells;  // of the whole grid
  hc_Layout layout;
  hc_Box owned;
  hc_Box padded;  // with halos and ghost cells
  long timeline_columns;
  long source_count;
} hc_Subdomain;

// A small box around sources or probes, on which one work-group repeats a pass.
typedef struct {
  hc_Box result;  // the cells that must be correct after the pass
  long scratch;   // the offset of its two copies of the written arrays
  long capacity;  // cells per array
  long first_source, end_source;
  long first_probe, end_probe;
} hc_Patch;

typedef struct {
  hc_Index index;
  long slot;  // a probed cell's index in a row of samples
} hc_Point;

// Bit N of a fault, up to HC_FARTHEST_FAULT, is a read N cells away that the radius does not allow.
#define HC_DIAGONAL_FAULT 1  // a diagonal read in a star stencil
#define HC_FARTHEST_FAULT 28
#define HC_LIMIT_FAULT (1 << 29)
#define HC_NON_FINITE_FAULT (1 << 30)

// By what fraction a given dt may exceed the stability limit, since both are rounded.
#define HC_FLOAT_LIMIT_TOLERANCE 1e-6
#define HC_DOUBLE_LIMIT_TOLERANCE 1e-12

// The auxiliary kernels divide each row into chunks of this many cells.
#define HC_CHUNK_CELLS 4096

enum hc_EvaluationMode { HC_EVALUATE_FORMULA, HC_EVALUATE_START, HC_EVALUATE_OUTPUT, HC_EVALUATE_REACH };

enum hc_Reduction { HC_SUM, HC_MIN, HC_MAX };

// The order of a reduction's results. The limit comes first, so that an adaptive dt can stop after the first two.
enum hc_Quantity { HC_LIMIT, HC_NON_FINITE, HC_FIRST_DIAGNOSTIC };
// For the steady-state test, the diagnostics are followed by these maxima of each prognostic field.
enum hc_ChangeKind { HC_STEP_CHANGE, HC_TOTAL_CHANGE, HC_MAGNITUDE, HC_CHANGE_KINDS };

#endif
