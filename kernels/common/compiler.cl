// Compiler settings and hints for all kernels.

#include "common/config_macros.h"

#pragma OPENCL FP_CONTRACT OFF

// Some drivers print a count of warnings on standard error. stencil/plugin_api.cl turns selected ones into errors for
// the plugin.
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Weverything"

#define HC_INLINE static inline __attribute__((always_inline))
#define HC_UNROLL _Pragma("unroll")
#define HC_NO_UNROLL _Pragma("unroll 1")
#define HC_STRINGIFY(tokens) #tokens
#define HC_PRAGMA(tokens) _Pragma(HC_STRINGIFY(tokens))
