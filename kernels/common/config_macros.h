// The macros, types and tables that the host generates ahead of the kernel files (solver/engine/codegen/).
// tests/engine/test_program_source.cpp checks that this list and the generated programs have the same names.
// A flag is 0 or 1. An array index is -1 if the problem has no such array.
//
// Every program: the problem
//   DIMS                       the number of axes, 1 to 3
//   RADIUS                     the stencil radius in cells
//   HC_DOUBLE                  flag: `real` is double
//   HC_BOX_STENCIL             flag: the plugin may read diagonal neighbours
//   HC_EQUAL_SPACING           flag: all axes have the same cell size
//   HC_IS_TIME_DEPENDENT       flag: some kernel reads the time table
//   real                       the type of field values
//   hc_high_precision          double, or float on a device without double
//   hc_periodic                [axis] flag
//
// Every program: arrays and variables. Each count is the end of a prefix of the arrays; see FieldTable.
//   HC_HALO_FIELD_COUNT        the prognostic fields that are read at an offset
//   HC_PROGNOSTIC_FIELD_COUNT  all prognostic fields
//   HC_WRITTEN_ARRAY_COUNT     those and the Runge-Kutta stage storage
//   HC_ACCESSED_ARRAY_COUNT    those and the arrays that a step only reads
//   HC_ARRAY_COUNT             all arrays; the computed parameters are the next variables
//   HC_FIRST_OUTPUT            the variable of the plugin's first output
//   HC_VARIABLE_COUNT          all variables, including the final constant zero
//   HC_EACH_ARRAY              (F) expands to F(0) F(1) ... for all arrays
//   HC_EACH_WRITTEN_ARRAY      (F) likewise for the written arrays
//   HC_HISTORY_FIELD           the array FIELD of `//@ previous FIELD in STORE`
//   HC_HISTORY_STORE           the array STORE of that directive
//   HC_FIRST_SPONGE_TARGET     the first array of FieldDescriptor::Role::sponge_target
//   HC_FIRST_BACKUP            the first array of Role::backup
//   HC_FIRST_BASELINE          the first array of Role::baseline
//   HC_OUTPUT_COUNT            the variables in the results
//   hc_output_variables        [output] its variable
//   hc_is_derived              [output] flag: the `output` hook assigns it
//   hc_varies                  [variable] flag: it varies in space
//   hc_is_accumulator          [field] flag: it is in Plugin::accumulators
//
// Every program: stages and hooks
//   HC_STAGE_COUNT             the stencil stages per step
//   HC_METHOD                  one of the next five
//   HC_UPDATE                  the plugin's `update` hook
//   HC_FORWARD_EULER           its `rate` hook with the forward Euler method
//   HC_SSPRK2                  with the two-stage strong-stability-preserving Runge-Kutta method
//   HC_SSPRK3                  with the three-stage one
//   HC_RK4                     with the classical Runge-Kutta method
//   hc_is_integrated           [field] flag: HC_METHOD combines its stages
//   HC_IN_PLACE_RESULT         the array InPlaceUpdate::result
//   HC_IN_PLACE_OVERWRITTEN    the array InPlaceUpdate::overwritten
//   HC_HAS_BOX_STAGE           flag: there is a box stage; see stencil/box_stage.cl
//   hc_has_stage_box           [2 axis + side] flag: it has a box at this boundary
//   hc_is_box_stage_input      [array] flag: no other stage reads the array
//   HC_EACH_HOOK               (F) expands to F(RESULT_TYPE, NAME) for each of `plugin_hooks`
//   HC_HAS_FINISH_STEP         flag: the plugin defines `finish_step`
//   HC_HAS_WAVE_SPEED          flag: the plugin defines `wave_speed`
//   HC_NAMED_PARAMETERS        the plugin's variables as parameters of CELL; defined just before the plugin
//   HC_NAMED_ARGUMENTS         their values, for HERE; likewise
//
// Every program: boundary conditions, sources and reductions
//   hc_boundary_kinds          [array][axis][side] one of the enumerators HC_NO_BOUNDARY to HC_ROBIN
//   hc_boundary_formulas       [array][axis][side] the formula of the boundary value
//   hc_is_tabulated            [formula] flag: it has a boundary table
//   hc_imposes_limit           [2 axis + side] flag: the boundary values affect the stability limit
//   HC_LIMIT_VARIES            flag: the stability limit can change during a run
//   HC_CHECKS_LIMIT_EACH_STEP  flag: the sweeps compare dt with that limit
//   HC_FIRST_SOURCE_COLUMN     the time table's first column of source densities
//   HC_SOURCE_SLOT_COUNT       the densities per source cell
//   hc_source_slots            [variable] its density within a source cell, or -1
//   hc_adds_source             [field] flag: the engine applies its sources, since the plugin does not
//   HC_MEASURES_SOURCES        flag: a reduced hook calls source()
//   HC_DIAGNOSTIC_COUNT        the energy and the plugin's diagnostics
//   hc_diagnostic_reductions   [diagnostic] its hc_Reduction
//
// Every program: offsets in hc_KernelContext::constants
//   HC_CONSTANT_COUNT          the length of that array
//   HC_SPACING                 [axis] the cell size
//   HC_AXIS_WEIGHT             [axis] (dx / cell size)^2
//   HC_INVERSE_DX_SQUARED      1 / dx^2
//   HC_INVERSE_MIN_SPACING     1 / the smallest cell size
//   HC_SPONGE_DEPTH            [2 axis + side] the depth in the layer of the centre of its outermost cell, in cells
//   HC_SPONGE_STRENGTH         [2 axis + side] the damping rate over the squared depth
//   HC_SPONGE_SLOPE            [2 axis + side] the slope correction over the depth
//
// Every program: offsets in hc_KernelContext::precise_constants
//   HC_ORIGIN                  [axis] the grid's lower corner
//   HC_PRECISE_SPACING         [axis] the cell size
//   HC_BOUNDARY_TABLE_OFFSETS  [formula] the start of its table in hc_KernelContext::boundary_tables
//
// Every program: the pass
//   HC_WHOLE_STEPS             flag: every pass starts and ends between steps
//   HC_IN_PLACE                flag: the sweep performs the in-place update
//   HC_IS_THIN_GRID            flag: an index may be more than one period or mirror image outside the grid
//   HC_LANES                   the reals per SIMD vector of a CPU, else 1
//
// The auxiliary program and all sweeps
//   HC_INTERLEAVE              the vectors per iteration of a vectorised loop
//   HC_USES_RING               flag: substeps are stored in a ring buffer
//
// The auxiliary program
//   HC_GROUP                   the work-items per group
//   HC_READS_IN_FLIGHT         the unroll factor of the reduction loop
//
// All sweeps
//   HC_GROUP_X                 the work-items per group along x
//   HC_GROUP_Y                 and along y
//   HC_ROW_PITCH               hc_Layout::pitch[1] if it is compiled in, else 0
//   HC_PLANE_PITCH             likewise hc_Layout::pitch[2]
//
// cpu/sweep_1d.cl
//   HC_TRANSPOSES_TILE         flag: the tile is stored as interleaved segments
//
// cpu/sweep_stream.cl
//   HC_BLOCK_SLICES            the slices by which the wavefront advances
//   HC_JAM_FACTOR              the slices whose rows are computed in one loop
//   HC_USE_VECTOR_SHIFT        flag: x neighbours come from shifted vectors instead of unaligned loads
//   HC_NONTEMPORAL_STORES      flag: the last substep's stores bypass the cache
//   HC_WRITES_X_GHOSTS         flag: the sweep fills the x ghost cells of its output
//   hc_vector                  HC_LANES reals
//
// The GPU sweeps
//   HC_SUBSTEP_COUNT           the temporal blocking depth
//   HC_CELLS_X                 the cells of a work-item's block along x
//   HC_CELLS_Y                 and along y
//   HC_STRIDE_X                the cells of a tile's output along x
//   HC_STRIDE_Y                and along y
//   HC_OVERLAP_X               the redundant cells at each end of a tile along x
//   HC_VECTOR_WIDTH            the reals per load or store
//   hc_packed_reals            HC_VECTOR_WIDTH reals
//   HC_REGISTER_ARRAY_COUNT    the first arrays, which are held in registers
//   HC_HAS_REGISTER_HALO       flag: the registers hold a block's halo along all axes
//   HC_HAS_REGISTER_HALO_X     flag: they hold at least the halo along x
//   HC_HALO_BUFFER_SETS        the sets of one halo buffer per substep; 0 if all substeps share two buffers
//   HC_PREFETCH_DISTANCE       the prefetch distance in slices; 0 for none
//   HC_STAGED_SLICE_COUNT      the slices that are staged in local memory
//   HC_SPECIALISES             flag: interior tiles have their own copy of the loop
//   HC_UNROLL_FACTOR           the unroll factor of that loop
//   HC_REPEATED                (call) expands to HC_UNROLL_FACTOR copies of `call`
//   HC_CHEAP_GHOSTS            flag: no ghost value needs a formula of space or a division
//   HC_BOUNDARY_TILES_FIRST    flag: see gpu/tile_order.cl
//   hc_boundary_phases         [axis][side] the position of the domain boundary within a block
//   HC_HAS_INLINE_PTX          flag: the compiler accepts inline PTX
//   HC_SHUFFLES                flag: x halos are exchanged by warp shuffles
//   HC_ASYNC_COPY              flag: slices are staged with cp.async
