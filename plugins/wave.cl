// The wave equation, d2u/dt2 = c^2 * laplacian(u), by leapfrog steps: second order in time, 2 to 8 in space.
//@ field u                       Displacement, or pressure
//@ field v                       du/dt; point sources go here
//@ parameter c                   Wave speed
//@ option order = 2 of 2 4 6 8   Order of accuracy in space
//@ radius order / 2
//@ previous u in v

// Central differences for the second derivative: the weight of the pair of cells n away.
real weight(int n) {
  if (order == 2) return 1;
  if (order == 4) return n == 1 ? (real)4 / 3 : (real)-1 / 12;
  if (order == 6) return n == 1 ? (real)3 / 2 : n == 2 ? (real)-3 / 20 : (real)1 / 90;
  return n == 1 ? (real)8 / 5 : n == 2 ? (real)-1 / 5 : n == 3 ? (real)8 / 315 : (real)-1 / 560;
}

// The second differences over n cells, summed along the axes with x's spacing as the unit.
real second_difference(CELL, int n) {
  real sum = along(u, 0, -n) + along(u, 0, n);
  real weights = 1;
  for (int axis = 1; axis < DIMS; ++axis) {
    const real ratio = dx * dx / (spacing(axis) * spacing(axis));
    sum = fma(ratio, along(u, axis, -n) + along(u, axis, n), sum);
    weights += ratio;
  }
  return fma(-2 * weights, u, sum);
}

// dx^2 * laplacian(u). Each term is a difference from u, so rounded weights do not set a constant moving.
real curvature(CELL) {
  real sum = weight(RADIUS) * second_difference(HERE, RADIUS);
  for (int n = RADIUS - 1; n >= 1; --n) sum = fma(weight(n), second_difference(HERE, n), sum);
  return sum;
}

// dt^2 * d2u/dt2
real acceleration_term(CELL) {
  const real courant = c * (dt / dx);
  return fma(courant * courant, curvature(HERE), dt * dt * source(v));
}

// Between these two hooks, v holds u as it was one step earlier.
void start(CELL) { next(v) = u - dt * v + acceleration_term(HERE) / 2; }
void output(CELL) { next(v) = (u - v + acceleration_term(HERE) / 2) / dt; }

void update(CELL) { next(u) = u + ((u - v) + acceleration_term(HERE)); }

// The discrete energy half a step ago, which the scheme conserves exactly between closed sides.
real energy(CELL) {
  const real velocity = (u - v) / (dt * c);
  return ((c == 0 ? 0 : velocity * velocity) - v * curvature(HERE) / (dx * dx)) / 2;
}

real wave_speed(CELL) { return fabs(c); }

// The shortest wave alternates from cell to cell, so only the differences over odd n act on it.
real max_dt(CELL) {
  real stiffness = 0;
  for (int axis = 0; axis < DIMS; ++axis) {
    for (int n = 1; n <= RADIUS; n += 2) stiffness += weight(n) / (spacing(axis) * spacing(axis));
  }
  return 1 / (fabs(c) * sqrt(stiffness));
}
