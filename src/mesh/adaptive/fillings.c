#include "mesh/adaptive/fillings.h"

#include "base/bits.h"

#include <string.h>

enum { OCTAGON_FILLINGS = 132 };

typedef struct listing {
    uint8_t number[FFL_STAR_MOST][FFL_STAR_MOST][FFL_STAR_MOST]; /* of each triple */
    int fatness[FFL_MOST_TRIPLES];
} listing;

/* Lists the fillings of the polygon from place i to place k, and returns their count. */
static int fill_between(const listing *l, int i, int k, uint64_t *found)
{
    if (i + 1 == k) {
        found[0] = 0;
        return 1;
    }
    int count = 0;
    for (int j = i + 1; j < k; j++) {
        uint64_t before[OCTAGON_FILLINGS], after[OCTAGON_FILLINGS];
        const int befores = fill_between(l, i, j, before), afters = fill_between(l, j, k, after);
        for (int n = 0; n < befores * afters; n++)
            found[count++] = before[n / afters] | after[n % afters] | (uint64_t)1 << l->number[i][j][k];
    }
    return count;
}

/* Keeps `values` in falling order of `ranks`. */
static void insert(uint64_t *values, int *ranks, int count, uint64_t value, int rank)
{
    for (; count > 0 && ranks[count - 1] < rank; count--) {
        values[count] = values[count - 1];
        ranks[count] = ranks[count - 1];
    }
    values[count] = value;
    ranks[count] = rank;
}

void ffl_list_fillings(int size, ffl_fillings *fillings)
{
    listing l;
    uint64_t sorted[OCTAGON_FILLINGS], found[OCTAGON_FILLINGS];
    int ranks[OCTAGON_FILLINGS], count = 0;
    memset(fillings, 0, sizeof *fillings);
    for (int i = 0; i < size; i++)
        for (int j = i + 1; j < size; j++)
            for (int k = j + 1; k < size; k++)
                insert(sorted, l.fatness, count++, (uint64_t)(i | j << 8 | k << 16),
                       (j - i) * (k - j) * (size + i - k));
    fillings->triple_count = count;
    for (int t = 0; t < count; t++) {
        uint8_t *at = fillings->triples[t];
        for (int k = 0; k < 3; k++)
            at[k] = (uint8_t)(sorted[t] >> 8 * k);
        l.number[at[0]][at[1]][at[2]] = (uint8_t)t;
    }

    count = fill_between(&l, 0, size - 1, found);
    for (int f = 0; f < count; f++) {
        int rank = 0;
        for (uint64_t left = found[f]; left; left &= left - 1)
            rank += l.fatness[ffl_lowest_bit(left)] * l.fatness[ffl_lowest_bit(left)];
        insert(sorted, ranks, f, found[f], rank);
    }
    for (int f = 0; f < count && f < FFL_MOST_FILLINGS; f++) {
        fillings->all |= (uint64_t)1 << f;
        fillings->triples_of[f] = sorted[f];
        for (uint64_t left = sorted[f]; left; left &= left - 1)
            fillings->fillings_with[ffl_lowest_bit(left)] |= (uint64_t)1 << f;
    }
}
