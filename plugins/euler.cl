// The Euler equations of an ideal gas, by finite volumes: limited linear profiles and the HLLC flux.
//@ field rho               Density
//@ vector v                Velocity; a point source here adds momentum
//@ field p                 Pressure; a point source here adds energy
//@ parameter gamma = 1.4   Ratio of the specific heats
//@ sum mass                The total mass
//@ min min_rho             The lowest density
//@ min min_p               The lowest pressure
//@ max max_mach            The highest Mach number
//@ radius 2
//@ cfl 0.5

// Vectors start with the component that is normal to the face.
typedef struct { real rho, v[3], p; } PrimitiveState;
typedef struct { real mass, momentum[3], energy; } Flux;

// min and max without their test of `b` for NaN: a cell's own NaN reaches its new value anyway.
real select_min(real a, real b) { return b < a ? b : a; }
real select_max(real a, real b) { return a < b ? b : a; }

// The change from a cell's centre to its upper face, by the monotonised central limiter.
real half_slope(real below, real centre, real above) {
  const real a = centre - below, b = above - centre;
  return select_min(select_max((a + b) / 4, min(select_max(a, b), (real)0)), max(select_min(a, b), (real)0));
}
#define HALF_SLOPE(name) half_slope(along(name, axis, n - 1), along(name, axis, n), along(name, axis, n + 1))

// The gas at the lower (side = -1) or upper (1) face of the cell n along an axis.
PrimitiveState reconstruct(CELL, int axis, int n, real side) {
  const real density = along(rho, axis, n), pressure = along(p, axis, n);
  real slopes[3] = {0, 0, 0}, slopes_squared = 0;
  for (int k = 0; k < DIMS; ++k) {
    slopes[k] = HALF_SLOPE(v[(axis + k) % DIMS]);
    slopes_squared = fma(slopes[k], slopes[k], slopes_squared);
  }
  // Near a vacuum, the faces must not gain more kinetic energy than the cell has internal energy.
  const bool is_slope_admissible = density * slopes_squared < pressure;
  const real density_slope = select_min(select_max(HALF_SLOPE(rho), -density / 2), density / 2);
  PrimitiveState gas = {density + side * density_slope, {0, 0, 0}, pressure + side * HALF_SLOPE(p)};
  for (int k = 0; k < DIMS; ++k) {
    gas.v[k] = along(v[(axis + k) % DIMS], axis, n) + side * (is_slope_admissible ? slopes[k] : 0);
  }
  return gas;
}

// Through the face between the cells n and n + 1 along an axis.
Flux hllc(CELL, int axis, int n) {
  const PrimitiveState l = reconstruct(HERE, axis, n, 1), r = reconstruct(HERE, axis, n + 1, -1);
  const real ratio = (along(gamma, axis, n) + along(gamma, axis, n + 1)) / 2;
  const bool hotter_left = l.p * r.rho > r.p * l.rho;
  const real sound = sqrt(ratio * (hotter_left ? l.p : r.p) / (hotter_left ? l.rho : r.rho));
  const real slowest = select_min(l.v[0], r.v[0]) - sound, fastest = select_max(l.v[0], r.v[0]) + sound;
  const real mass_flux_left = l.rho * (l.v[0] - slowest), mass_flux_right = r.rho * (fastest - r.v[0]);
  const real contact =
      (l.p - r.p + (mass_flux_left * l.v[0] + mass_flux_right * r.v[0])) / (mass_flux_left + mass_flux_right);

  // The face sees the upwind gas, compressed by the outer wave unless the flow is supersonic.
  const bool from_left = contact >= 0;
  PrimitiveState gas = {from_left ? l.rho : r.rho, {0, 0, 0}, from_left ? l.p : r.p};
  real speed_squared = 0;
  for (int k = 0; k < DIMS; ++k) {
    gas.v[k] = from_left ? l.v[k] : r.v[k];
    speed_squared = fma(gas.v[k], gas.v[k], speed_squared);
  }
  const real wave = from_left ? slowest : fastest, speed = slowest > 0 || fastest < 0 ? gas.v[0] : contact;
  const real relative_speed = wave - gas.v[0], speed_ratio = speed / (wave - speed);
  const real pressure = fma(gas.rho * relative_speed, speed - gas.v[0], gas.p), work = pressure * speed;
  const real total = fma(gas.rho / 2, speed_squared, gas.p * (1 / (ratio - 1)));

  const real energy_flux = fma(speed_ratio, fma(relative_speed, total, work - gas.p * gas.v[0]), work);
  Flux flux = {speed_ratio * relative_speed * gas.rho, {0, 0, 0}, energy_flux};
  for (int k = 0; k < DIMS; ++k) flux.momentum[k] = k == 0 ? fma(flux.mass, speed, pressure) : flux.mass * gas.v[k];
  return flux;
}

void rate(CELL) {
  for (int axis = 0; axis < DIMS; ++axis) {
    const Flux in = hllc(HERE, axis, -1), out = hllc(HERE, axis, 0);
    const real per_length = 1 / spacing(axis);
    ddt(rho) += (in.mass - out.mass) * per_length;
    for (int k = 0; k < DIMS; ++k) ddt(v[(axis + k) % DIMS]) += (in.momentum[k] - out.momentum[k]) * per_length;
    ddt(p) += (in.energy - out.energy) * per_length;
  }
  ddt(p) = (gamma - 1) * (ddt(p) + source(p));
}

// Both conversions use this expression, so that its rounding error cancels and the total energy does not drift.
real get_kinetic_energy(real density, real speed_x, real speed_y, real speed_z) {
  return density * (speed_x * speed_x + speed_y * speed_y + speed_z * speed_z) / 2;
}
real kinetic(CELL) { return get_kinetic_energy(rho, v_x, v_y, v_z); }
real energy(CELL) { return p / (gamma - 1) + kinetic(HERE); }

// The conserved variable behind p is the energy times gamma - 1. Dividing p by that factor and multiplying it back in
// every stage would round it in one direction.
void to_conserved(CELL) {
  for (int axis = 0; axis < DIMS; ++axis) next(v[axis]) = rho * v[axis];
  next(p) = fma(gamma - 1, kinetic(HERE), p);
}

// Here v is the momentum and p the scaled energy. A pressure lost in the rounding of the kinetic energy stays positive.
void from_conserved(CELL) {
  real velocity[3] = {0, 0, 0};
  for (int axis = 0; axis < DIMS; ++axis) next(v[axis]) = velocity[axis] = v[axis] / rho;
  const real kinetic_energy = get_kinetic_energy(rho, velocity[0], velocity[1], velocity[2]);
  const real pressure = fma(1 - gamma, kinetic_energy, p);
  const real rounding = (gamma - 1) * kinetic_energy * (sizeof(real) == 4 ? 1e-7 : 1e-16);
  next(p) = pressure < rounding ? rounding : pressure;
}

real max_dt(CELL) {
  const real sound = sqrt(gamma * p / rho);
  real crossings = 0;
  for (int axis = 0; axis < DIMS; ++axis) crossings = fma(fabs(v[axis]) + sound, 1 / spacing(axis), crossings);
  return rho > 0 && p > 0 ? 1 / crossings : 0;
}

real mass(CELL) { return rho; }
real min_rho(CELL) { return rho; }
real min_p(CELL) { return p; }
real max_mach(CELL) { return sqrt(2 * kinetic(HERE) / (gamma * p)); }
