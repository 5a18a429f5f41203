// Shallow water over an uneven bed, with wetting and drying: limited linear profiles, hydrostatic faces, HLL fluxes.
//@ field h                      Depth
//@ vector v                     Velocity; a point source here adds momentum
//@ parameter g = 9.81           Gravity
//@ parameter bed = 0            Height of the bed
//@ parameter dry_depth = 1e-9   Water that is no deeper than this has no velocity
//@ sum mass                     The volume of water
//@ min min_h                    The lowest depth
//@ max max_speed                The highest speed
//@ dimensions 1 2
//@ radius 2
//@ cfl 0.5

// Vectors start with the component that is normal to the face.
typedef struct { real h, level, v[2]; } Water;
// `push` is the momentum flux less the weight of the water, as the cells below and above the face feel it.
typedef struct { real mass, push[2], shear; } Flux;

// min and max without their test of `b` for NaN: a cell's own NaN reaches its new value anyway.
real select_min(real a, real b) { return b < a ? b : a; }
real select_max(real a, real b) { return a < b ? b : a; }

// The change from a cell's centre to its upper face. It stops short of the neighbour's value, so a shore holds.
real half_slope(real below, real centre, real above) {
  const real a = centre - below, b = above - centre;
  return select_min(select_max((a + b) / 4, 0.75 * min(select_max(a, b), (real)0)),
                    0.75 * max(select_min(a, b), (real)0));
}
#define HALF_SLOPE(name) half_slope(along(name, axis, n - 1), along(name, axis, n), along(name, axis, n + 1))

real surface(CELL, int axis, int n) { return along(h, axis, n) + along(bed, axis, n); }

// The bed that the two profiles imply stays under the cell's surface. Otherwise it could form a false dam, against
// which trapped water gains speed for ever.
real surface_half_slope(CELL, int axis, int n) {
  const real slope = half_slope(surface(HERE, axis, n - 1), surface(HERE, axis, n), surface(HERE, axis, n + 1));
  return select_min(select_max(slope, HALF_SLOPE(h) - along(h, axis, n)), HALF_SLOPE(h) + along(h, axis, n));
}

// The water at the lower (side = -1) or upper (1) face of the cell n along an axis.
Water reconstruct(CELL, int axis, int n, real side) {
  const real level = surface(HERE, axis, n) + side * surface_half_slope(HERE, axis, n);
  Water water = {along(h, axis, n) + side * HALF_SLOPE(h), level, {0}};
  for (int k = 0; k < DIMS; ++k) {
    water.v[k] = along(v[(axis + k) % DIMS], axis, n) + side * HALF_SLOPE(v[(axis + k) % DIMS]);
  }
  return water;
}

// Through the face between the cells n and n + 1 along an axis. Only the water above the sill takes part.
Flux hll(CELL, int axis, int n) {
  const Water l = reconstruct(HERE, axis, n, 1), r = reconstruct(HERE, axis, n + 1, -1);
  const real left_bed = l.level - l.h, right_bed = r.level - r.h;
  const real sill = select_min(select_max(left_bed, right_bed), select_min(l.level, r.level));
  const real left = select_min(l.level - sill, l.h), right = select_min(r.level - sill, r.h);

  const real celerity = sqrt(g * select_max(left, right));
  const real slowest = min(select_min(l.v[0], r.v[0]) - celerity, (real)0);
  const real fastest = max(select_max(l.v[0], r.v[0]) + celerity, (real)0);
  const real per_speed = celerity > 0 ? 1 / (fastest - slowest) : 0;
  const real rightward = fastest * per_speed * (l.v[0] - slowest) * left;
  const real leftward = slowest * per_speed * (fastest - r.v[0]) * right;
  const real mass = rightward + leftward, carried = rightward * l.v[0] + leftward * r.v[0];
  const real imbalance = g / 2 * (left - right) * (left + right) * per_speed;

  // Water that stands above the sill with its bed falls towards it.
  const Flux flux = {mass,
                     {fma(slowest, imbalance, carried) - g * left * max(left_bed - sill, (real)0),
                      fma(fastest, imbalance, carried) - g * right * max(right_bed - sill, (real)0)},
                     mass * (mass > 0 ? l.v[1] : r.v[1])};
  return flux;
}

void rate(CELL) {
  for (int axis = 0; axis < DIMS; ++axis) {
    const Flux in = hll(HERE, axis, -1), out = hll(HERE, axis, 0);
    const real per_length = 1 / spacing(axis), rise = 2 * surface_half_slope(HERE, axis, 0);
    ddt(h) += (in.mass - out.mass) * per_length;
    ddt(v[axis]) += (in.push[1] - out.push[0] - g * h * rise) * per_length;
    if (DIMS == 2) ddt(v[1 - axis]) += (in.shear - out.shear) * per_length;
  }
}

void to_conserved(CELL) {
  for (int axis = 0; axis < DIMS; ++axis) next(v[axis]) = h * v[axis];
}

// Here v is the momentum. A sink, or rounding, can take more water than there is.
void from_conserved(CELL) {
  next(h) = h < 0 ? 0 : h;
  for (int axis = 0; axis < DIMS; ++axis) next(v[axis]) = h > dry_depth ? v[axis] / h : 0;
}

// A film on a slope gains speed within the step, so the fall to a neighbour counts as depth.
real max_dt(CELL) {
  real head = h;
  for (int axis = 0; axis < DIMS; ++axis) head = max(head, bed - min(along(bed, axis, -1), along(bed, axis, 1)));
  // So does what a source adds. The roots stand in for a cube root, whose bits would differ between vendors.
  const real root = source(h) > 0 ? sqrt(sqrt(g * source(h) * dx)) : 0;
  const real celerity = sqrt(g * (h > 0 ? head : h)) + root * sqrt(sqrt(root));
  real crossings = 0;
  for (int axis = 0; axis < DIMS; ++axis) crossings = fma(fabs(v[axis]) + celerity, 1 / spacing(axis), crossings);
  return 1 / crossings;
}

real energy(CELL) { return h * ((v_x * v_x + v_y * v_y) / 2 + g * (h / 2 + bed)); }
real mass(CELL) { return h; }
real min_h(CELL) { return h; }
real max_speed(CELL) { return sqrt(v_x * v_x + v_y * v_y); }
