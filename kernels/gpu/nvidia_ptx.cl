// All inline PTX. OpenCL C 1.2 has no warp shuffles or per-work-item asynchronous copies, and the callers have a
// portable alternative to each function.

#include "common/compiler.cl"

#if HC_HAS_INLINE_PTX
HC_INLINE void hc_prefetch_to_l2(global const real* address) {
  __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(address));
}
#endif

#if HC_SHUFFLES
// Returns the `word` of the work-item `distance` lanes further along the warp.
HC_INLINE uint hc_shuffle_word(uint word, int distance) {
  uint result;
  if (distance > 0) {
    __asm__ volatile("shfl.sync.down.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(word), "r"(distance));
  } else {
    __asm__ volatile("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;" : "=r"(result) : "r"(word), "r"(-distance));
  }
  return result;
}

HC_INLINE real hc_shuffle(real value, int distance) {
#if HC_DOUBLE
  const uint2 words = as_uint2(value);
  return as_double((uint2)(hc_shuffle_word(words.x, distance), hc_shuffle_word(words.y, distance)));
#else
  return as_float(hc_shuffle_word(as_uint(value), distance));
#endif
}
#endif

#if HC_ASYNC_COPY
HC_INLINE void hc_copy_async(local hc_packed_reals* to, global const real* from) {
  __asm__ volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %2;"
                   :
                   : "r"((uint)(ulong)to), "l"(from), "n"(sizeof *to)
                   : "memory");
}

// Closes the group of the copies that were started since the last call.
HC_INLINE void hc_commit_async_copies(void) { __asm__ volatile("cp.async.commit_group;"); }

// Waits for the oldest of HC_STAGED_SLICE_COUNT pending groups.
HC_INLINE void hc_wait_for_oldest_copies(void) {
  __asm__ volatile("cp.async.wait_group %0;" : : "n"(HC_STAGED_SLICE_COUNT - 1) : "memory");
}
#endif
