// Exchanges the halos of the register blocks between the work-items of a group, through local memory or by warp
// shuffles. The halo at the edge of a tile gets invalid values, which affect only the tiles' overlap.

#include "common/work_groups.cl"
#include "gpu/nvidia_ptx.cl"
#include "gpu/register_accessor.cl"

// A star stencil reads the halo of the middle slice only. A box stencil reads all, so each slice gets it on entry.
#define HC_EXCHANGED_SLICE (HC_BOX_STENCIL ? HC_NEWEST_SLICE : HC_HALO_SLICES)

// Only the edge cells, those within RADIUS of either end of a block, are stored for the neighbours.
#define HC_EDGE_COUNT(cells) ((cells) < 2 * RADIUS ? (cells) : 2 * RADIUS)
HC_INLINE bool hc_is_edge(int i, int cells) { return i < RADIUS || i >= cells - RADIUS; }
HC_INLINE int hc_get_edge_slot(int array, int i, int cells) {
  return array * HC_EDGE_COUNT(cells) + (i < RADIUS ? i : i - cells + HC_EDGE_COUNT(cells));
}

// For halo cell `n` of the 2 RADIUS around a block of `cells`: its position relative to the block, the offset of the
// work-item that owns that position, and its index in the owner's block.
HC_INLINE int hc_get_halo_position(int n, int cells) { return n < RADIUS ? n - RADIUS : cells + n - RADIUS; }
HC_INLINE int hc_get_owner_offset(int position, int cells) { return (position + RADIUS * cells) / cells - RADIUS; }
HC_INLINE int hc_get_owner_index(int position, int cells) { return (position + RADIUS * cells) % cells; }
HC_INLINE int hc_get_owner(int item, int owner_offset, int item_count) {
  return clamp(item + owner_offset, 0, item_count - 1);
}

#define HC_SLOT_COUNT(cells) (HC_HALO_FIELD_COUNT > 0 ? HC_HALO_FIELD_COUNT * HC_EDGE_COUNT(cells) : 1)

typedef struct {
#if DIMS == 3
  hc_packed_reals rows[HC_SLOT_COUNT(HC_CELLS_Y)][HC_CELLS_X / HC_VECTOR_WIDTH][HC_GROUP_Y][HC_GROUP_X];
#elif HC_SHUFFLES
  real unused;
#endif
#if !HC_SHUFFLES
  real columns[HC_SLOT_COUNT(HC_CELLS_X)][HC_CELLS_Y + 2 * HC_CORNER_Y][HC_GROUP_Y][HC_GROUP_X];
#endif
} hc_HaloBuffer;

HC_INLINE void hc_sync_halo_buffer(void) {
  if (HC_HALO_FIELD_COUNT > 0 && (DIMS == 3 || !HC_SHUFFLES)) barrier(CLK_LOCAL_MEM_FENCE);
}

HC_INLINE real* hc_get_exchanged_row(hc_Registers* registers, int array, int y) {
  return &registers->cells[array][HC_EXCHANGED_SLICE][HC_HALO_Y + y][HC_HALO_X];
}

HC_INLINE void hc_store_halo_rows(hc_Registers* registers, local hc_HaloBuffer* buffer) {
#if DIMS == 3
  HC_UNROLL for (int array = 0; array < HC_HALO_FIELD_COUNT; ++array) {
    HC_FOR_ROWS(y)
      HC_FOR_VECTORS(x) {
        if (!hc_is_edge(y, HC_CELLS_Y)) continue;
        buffer->rows[hc_get_edge_slot(array, y, HC_CELLS_Y)][x / HC_VECTOR_WIDTH][hc_get_item_y()][hc_get_item_x()] =
            hc_pack_vector(hc_get_exchanged_row(registers, array, y) + x);
      }
  }
#endif
}

HC_INLINE void hc_load_halo_rows(hc_Registers* registers, local hc_HaloBuffer* buffer) {
#if DIMS == 3
  HC_UNROLL for (int array = 0; array < HC_HALO_FIELD_COUNT; ++array) {
    HC_UNROLL for (int n = 0; n < 2 * RADIUS; ++n) {
      const int y = hc_get_halo_position(n, HC_CELLS_Y);
      const int slot = hc_get_edge_slot(array, hc_get_owner_index(y, HC_CELLS_Y), HC_CELLS_Y);
      const int item = hc_get_owner(hc_get_item_y(), hc_get_owner_offset(y, HC_CELLS_Y), HC_GROUP_Y);
      HC_FOR_VECTORS(x)
        hc_unpack_vector(buffer->rows[slot][x / HC_VECTOR_WIDTH][item][hc_get_item_x()],
                         hc_get_exchanged_row(registers, array, y) + x);
    }
  }
#endif
}

#define HC_FOR_EXCHANGED_ROWS(array, y)                               \
  HC_UNROLL for (int array = 0; array < HC_HALO_FIELD_COUNT; ++array) \
      HC_UNROLL for (int y = -HC_CORNER_Y; y < HC_CELLS_Y + HC_CORNER_Y; ++y)

HC_INLINE void hc_store_halo_columns(hc_Registers* registers, local hc_HaloBuffer* buffer) {
#if !HC_SHUFFLES
  HC_FOR_EXCHANGED_ROWS(array, y)
    HC_FOR_COLUMNS(x) {
      if (!hc_is_edge(x, HC_CELLS_X)) continue;
      buffer->columns[hc_get_edge_slot(array, x, HC_CELLS_X)][HC_CORNER_Y + y][hc_get_item_y()][hc_get_item_x()] =
          hc_get_exchanged_row(registers, array, y)[x];
    }
#endif
}

HC_INLINE void hc_load_halo_columns(hc_Registers* registers, local hc_HaloBuffer* buffer) {
  HC_FOR_EXCHANGED_ROWS(array, y) {
    real* row = hc_get_exchanged_row(registers, array, y);
    HC_UNROLL for (int n = 0; n < 2 * RADIUS; ++n) {
      const int x = hc_get_halo_position(n, HC_CELLS_X);
#if HC_SHUFFLES
      row[x] = hc_shuffle(row[hc_get_owner_index(x, HC_CELLS_X)], hc_get_owner_offset(x, HC_CELLS_X));
#else
      const int slot = hc_get_edge_slot(array, hc_get_owner_index(x, HC_CELLS_X), HC_CELLS_X);
      const int item = hc_get_owner(hc_get_item_x(), hc_get_owner_offset(x, HC_CELLS_X), HC_GROUP_X);
      row[x] = buffer->columns[slot][HC_CORNER_Y + y][hc_get_item_y()][item];
#endif
    }
  }
}

// `buffers` are double-buffered by `buffer_index`, so that no barrier is needed before one is written again.
HC_INLINE void hc_exchange_halo(hc_Registers* registers, local hc_HaloBuffer* buffers, int* buffer_index) {
  local hc_HaloBuffer* buffer = buffers + *buffer_index;
  // For the corners of a box stencil, the columns are exchanged after the halo rows have arrived, and include them.
  const bool rows_first = DIMS == 3 && HC_BOX_STENCIL;
  hc_store_halo_rows(registers, buffer);
  if (!rows_first) hc_store_halo_columns(registers, buffer);
  hc_sync_halo_buffer();
  hc_load_halo_rows(registers, buffer);
  if (rows_first && !HC_SHUFFLES) {
    hc_store_halo_columns(registers, buffer);
    hc_sync_halo_buffer();
  }
  hc_load_halo_columns(registers, buffer);
  *buffer_index ^= 1;
}
