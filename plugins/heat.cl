// Heat conduction: capacity * du/dt = div(alpha * grad u) + heating, in conservative form.
//@ field u                  Temperature
//@ parameter alpha          Conductivity; with a capacity of 1, the diffusivity
//@ parameter capacity = 1   Heat capacity per unit volume
//@ parameter heating = 0    Heat added per unit volume and time
//@ cfl 0.5

// The harmonic mean is exact for two materials in series. The product of two conductivities could underflow.
real face_conductivity(CELL, int axis, int side) {
  if (!varies(alpha)) return alpha;
  const real other = along(alpha, axis, side);
  const real lower = alpha < other ? alpha : other, higher = alpha < other ? other : alpha;
  return alpha == other ? alpha : lower * (2 * higher / (lower + higher));
}

void update(CELL) {
  const real gain = dt / capacity;
  real warmed = u;
  if (varies(alpha)) {
    real inflow = 0;
    for (int axis = 0; axis < DIMS; ++axis) {
      const real from_below = face_conductivity(HERE, axis, -1) * (along(u, axis, -1) - u);
      const real from_above = face_conductivity(HERE, axis, 1) * (along(u, axis, 1) - u);
      inflow = fma(from_below + from_above, 1 / (spacing(axis) * spacing(axis)), inflow);
    }
    warmed = fma(gain, inflow, u);
  } else {
    warmed = fma(gain * (alpha / (dx * dx)), unit_laplacian(u), u);
  }
  next(u) = heating == 0 ? warmed : fma(gain, heating, warmed);
}

// The heat content, which insulated sides conserve.
real energy(CELL) { return capacity * u; }

// A Dirichlet side doubles its face's conductance, so only half of this limit never overshoots: hence the cfl.
real max_dt(CELL) {
  real conductance = 0;
  for (int axis = 0; axis < DIMS; ++axis) {
    const real faces = face_conductivity(HERE, axis, -1) + face_conductivity(HERE, axis, 1);
    conductance += faces / (spacing(axis) * spacing(axis));
  }
  return capacity / conductance;
}
