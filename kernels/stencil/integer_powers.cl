// pow and pown for a driver whose built-in versions cost about a hundred multiplications and prevent vectorisation. The
// exponent's run-time value selects the method, so the bits do not depend on constant folding.

#include "common/formula_functions.cl"

// Up to this exponent, a product is well within the 16 ulp that OpenCL allows a power.
#define HC_MAX_PRODUCT_EXPONENT 8

HC_INLINE bool hc_is_product(double exponent) {
  return -HC_MAX_PRODUCT_EXPONENT <= exponent && exponent <= HC_MAX_PRODUCT_EXPONENT && exponent == (int)exponent;
}

#define HC_OVERLOAD HC_INLINE __attribute__((overloadable))

#define HC_VECTOR_POWERS(Base, Integer)                             \
  HC_OVERLOAD Base hc_own_pow(Base x, Base y) { return pow(x, y); } \
  HC_OVERLOAD Base hc_own_pown(Base x, Integer n) { return pown(x, n); }

#define HC_POWERS(Base)                                                                                            \
  HC_OVERLOAD Base hc_own_pow(Base x, Base y) { return hc_is_product(y) ? hc_whole_power(x, (int)y) : pow(x, y); } \
  HC_OVERLOAD Base hc_own_pown(Base x, int n) { return hc_is_product(n) ? hc_whole_power(x, n) : pown(x, n); }     \
  HC_VECTOR_POWERS(Base##2, int2)                                                                                  \
  HC_VECTOR_POWERS(Base##3, int3)                                                                                  \
  HC_VECTOR_POWERS(Base##4, int4)                                                                                  \
  HC_VECTOR_POWERS(Base##8, int8)                                                                                  \
  HC_VECTOR_POWERS(Base##16, int16)

HC_POWERS(float)
HC_POWERS(double)

#undef pow
#undef pown
#define pow hc_own_pow
#define pown hc_own_pown
