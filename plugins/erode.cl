// Grey erosion: each step gives every pixel the smallest value under the mask. Pixels outside are ignored.
//@ field u                                 The image
//@ mask mask = [[1,1,1],[1,1,1],[1,1,1]]   The structuring element
//@ radius mask_radius
//@ shape box
//@ boundary ghost(inf)

// min without its test of `b` for NaN, which no input holds.
real select_min(real a, real b) { return b < a ? b : a; }

void update(CELL) {
  real smallest = INFINITY;
  for (int k = -RADIUS * (DIMS > 2); k <= RADIUS * (DIMS > 2); ++k) {
    for (int j = -RADIUS * (DIMS > 1); j <= RADIUS * (DIMS > 1); ++j) {
      for (int i = -RADIUS; i <= RADIUS; ++i) {
        if (mask(i, j, k)) smallest = select_min(smallest, at(u, i, j, k));
      }
    }
  }
  // A mask without its centre can lie wholly outside.
  next(u) = mask(0, 0, 0) || smallest < INFINITY ? smallest : u;
}
