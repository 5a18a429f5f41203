"""A problem whose plugin never returns from step 6, after a snapshot at step 4."""

ENDLESS_PLUGIN = """
//@ field u
void update(CELL) {
  real s = u;
  if (t > 5) while (s > 0) s = fmod(s + u, 7) + 1;
  next(u) = s;
}
"""
ENDLESS = """
plugin = endless.cl
[grid]
cells = 8
[time]
steps = 20
dt = 1
[initial]
u = 1 + x
[output]
every = 4
[engine]
sweep = plain
"""


def write_endless_problem(directory):
    (directory / "endless.cl").write_text(ENDLESS_PLUGIN)
    (directory / "endless.ini").write_text(ENDLESS)
