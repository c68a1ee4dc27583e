/* A priority queue in memory that the caller provides. The least key comes first, then the least item.
 */
#ifndef FFL_BASE_HEAP_H
#define FFL_BASE_HEAP_H

#include <stdint.h>
#include <string.h>

typedef struct ffl_heap {
    uint64_t *entries;
    int count;
} ffl_heap;

static inline void ffl_heap_push(ffl_heap *heap, float key, int item)
{
    uint32_t bits;
    memcpy(&bits, &key, sizeof bits);
    bits ^= bits >> 31 ? UINT32_MAX : 1u << 31; /* now in the order of the values */
    uint64_t entry = (uint64_t)bits << 32 | (uint32_t)item;
    int at = heap->count++;
    for (; at > 0 && entry < heap->entries[(at - 1) / 2]; at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[at] = entry;
}

static inline float ffl_heap_least(const ffl_heap *heap)
{
    uint32_t bits = (uint32_t)(heap->entries[0] >> 32);
    bits ^= bits >> 31 ? 1u << 31 : UINT32_MAX;
    float key;
    memcpy(&key, &bits, sizeof key);
    return key;
}

static inline int ffl_heap_pop(ffl_heap *heap)
{
    uint64_t *entries = heap->entries, first = entries[0], last = entries[--heap->count];
    int at = 0;
    for (int child = 1; child < heap->count; child = 2 * at + 1) {
        child += child + 1 < heap->count && entries[child + 1] < entries[child];
        if (last <= entries[child])
            break;
        entries[at] = entries[child];
        at = child;
    }
    entries[at] = last;
    return (int)(uint32_t)first;
}

#endif
