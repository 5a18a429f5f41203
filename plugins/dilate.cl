// Grey dilation: each step spreads every value over the mask, and the largest wins. Pixels outside are ignored.
//@ field u                                 The image
//@ mask mask = [[1,1,1],[1,1,1],[1,1,1]]   The structuring element
//@ radius mask_radius
//@ shape box
//@ boundary ghost(-inf)

// max without its test of `b` for NaN, which no input holds.
real select_max(real a, real b) { return a < b ? b : a; }

void update(CELL) {
  real largest = -INFINITY;
  for (int k = -RADIUS * (DIMS > 2); k <= RADIUS * (DIMS > 2); ++k) {
    for (int j = -RADIUS * (DIMS > 1); j <= RADIUS * (DIMS > 1); ++j) {
      for (int i = -RADIUS; i <= RADIUS; ++i) {
        if (mask(i, j, k)) largest = select_max(largest, at(u, -i, -j, -k));
      }
    }
  }
  // A mask without its centre can lie wholly outside.
  next(u) = mask(0, 0, 0) || largest > -INFINITY ? largest : u;
}
