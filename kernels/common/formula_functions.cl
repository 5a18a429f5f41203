// The functions of the formula language that OpenCL C lacks. The host compiles this file too, as C++.
// `hc_high_precision` is double, or float on a device without double. Literals are integers, because a program may be
// built with single-precision constants.

static inline hc_high_precision hc_min(hc_high_precision a, hc_high_precision b) { return b < a ? b : a; }
static inline hc_high_precision hc_max(hc_high_precision a, hc_high_precision b) { return b > a ? b : a; }
static inline hc_high_precision hc_clamp(hc_high_precision a, hc_high_precision low, hc_high_precision high) {
  return hc_min(hc_max(a, low), high);
}
static inline hc_high_precision hc_sign(hc_high_precision a) { return a > 0 ? 1 : a < 0 ? -1 : a; }
static inline hc_high_precision hc_sech(hc_high_precision a) { return 1 / cosh(a); }

// The remainder with the sign of `period`, which repeats across zero.
static inline hc_high_precision hc_mod(hc_high_precision a, hc_high_precision period) {
  const hc_high_precision rest = fmod(a, period);
  return rest != 0 && (rest < 0) != (period < 0) ? rest + period : rest;
}

// For exponents within 31 of zero. Vendors round pow() differently, but not a product.
// The loop's length is fixed, or PoCL would not vectorise a sweep around it.
HC_INLINE hc_high_precision hc_whole_power(hc_high_precision base, int exponent) {
  const int factors = exponent < 0 ? -exponent : exponent;
  hc_high_precision product = 1;
  HC_UNROLL for (int bit = 1; bit <= 16; bit *= 2) {
    if ((factors & bit) != 0) product *= base;
    base *= base;
  }
  return exponent < 0 ? 1 / product : product;
}

static inline hc_high_precision hc_ricker(hc_high_precision time, hc_high_precision frequency) {
  const hc_high_precision pi = (hc_high_precision)884279719003555L / (hc_high_precision)(1L << 48);
  const hc_high_precision phase = pi * frequency * time;
  return (1 - 2 * phase * phase) * exp(-phase * phase);
}

// The output function of the SplitMix64 generator.
static inline ulong hc_scramble(ulong bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9UL;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBUL;
  return bits ^ (bits >> 31);
}

// An odd multiple of 2^-24: exact in float, and neither 0 nor 1. The seed counts as a float, which every device has.
static inline hc_high_precision hc_random(hc_high_precision seed, ulong cell_number) {
  const ulong stream = hc_scramble(seed == 0 ? 0 : as_uint((float)seed));
  const ulong bits = hc_scramble(stream + (cell_number + 1) * 0x9E3779B97F4A7C15UL);
  return (hc_high_precision)(int)((bits >> 40) | 1) / (1 << 24);
}
