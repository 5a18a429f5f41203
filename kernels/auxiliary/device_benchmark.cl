// The kernels behind `solver devices --probe`.

// Does nothing, so its time is the cost of a launch.
kernel void do_nothing(void) {}

// Enqueued after a host thread's launches. Writes `thread`, to prove that the device ran that thread's kernels.
kernel void write_thread_index(global uint* receipt, uint thread) { *receipt = thread; }

// Reads and writes each byte once, so its time gives the memory bandwidth.
kernel void copy_words(global const uint4* from, global uint4* to) { to[get_global_id(0)] = from[get_global_id(0)]; }

// Independent chains of multiply-adds in registers, so its time gives the rate of arithmetic. The host adds one
// for each precision. The chains tend to 1, far from overflow and denormals.
#pragma OPENCL FP_CONTRACT ON
#define UNROLLED _Pragma("unroll")
#define FMA_KERNEL(name, type, chains)                                                       \
  kernel void name(global type* sums, int iteration_count, float half_of_one) {              \
    const type factor = half_of_one;                                                         \
    type chain[chains], sum = 0;                                                             \
    UNROLLED for (int n = 0; n < chains; ++n) chain[n] = (int)get_global_id(0) + n;          \
    _Pragma("unroll 16") for (int iteration = 0; iteration < iteration_count; ++iteration) { \
      UNROLLED for (int n = 0; n < chains; ++n) chain[n] = chain[n] * factor + factor;       \
    }                                                                                        \
    UNROLLED for (int n = 0; n < chains; ++n) sum += chain[n];                               \
    sums[get_global_id(0)] = sum;                                                            \
  }
