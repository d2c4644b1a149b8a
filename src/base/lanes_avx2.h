/* The operations of lanes.h with AVX2. lanes_plain.h says what each does. */
#ifndef P2_LANES_AVX2_H
#define P2_LANES_AVX2_H

#include <immintrin.h>

P2_INLINE lanes lanes_pick(lane_ints first, lanes a, lanes b)
{
    return _mm256_blendv_ps(b, a, (lanes)first);
}

P2_INLINE lanes lanes_max(lanes a, lanes b)
{
    return _mm256_max_ps(a, b);
}

P2_INLINE lanes lanes_min(lanes a, lanes b)
{
    return _mm256_min_ps(a, b);
}

P2_INLINE lanes lanes_sqrt(lanes a)
{
    return _mm256_sqrt_ps(a);
}

P2_INLINE unsigned lanes_bits(lane_ints truths)
{
    return (unsigned)_mm256_movemask_ps((lanes)truths);
}

/* For each byte, the places of its set bits, in four bits each from the lowest on. */
#define P2_PLACE(n, i, rest) ((rest) << 4 * ((n) >> (i)&1) | (i) * ((n) >> (i)&1))
#define P2_PLACES(n, i, rest)                                                                      \
    P2_PLACE(n, i, P2_PLACE(n, (i) + 1, P2_PLACE(n, (i) + 2, P2_PLACE(n, (i) + 3, rest))))
#define P2_PLACES_1(n) P2_PLACES(n, 0U, P2_PLACES(n, 4U, 0U))
#define P2_PLACES_4(n)                                                                             \
    P2_PLACES_1(n), P2_PLACES_1((n) + 1), P2_PLACES_1((n) + 2), P2_PLACES_1((n) + 3)
#define P2_PLACES_16(n)                                                                            \
    P2_PLACES_4(n), P2_PLACES_4((n) + 4), P2_PLACES_4((n) + 8), P2_PLACES_4((n) + 12)
#define P2_PLACES_64(n)                                                                            \
    P2_PLACES_16(n), P2_PLACES_16((n) + 16), P2_PLACES_16((n) + 32), P2_PLACES_16((n) + 48)

P2_INLINE size_t lanes_compress(uint32_t *to, lane_words words, unsigned bits)
{
    static const uint32_t PLACES[] = {P2_PLACES_64(0U), P2_PLACES_64(64U), P2_PLACES_64(128U),
                                      P2_PLACES_64(192U)};
    const lane_words places =
        ((lane_words){0} + PLACES[bits]) >> (lane_words){0, 4, 8, 12, 16, 20, 24, 28};
    lanes_store(to, _mm256_permutevar8x32_ps((lanes)words, (__m256i)places));
    return (size_t)__builtin_popcount(bits);
}

P2_INLINE void lanes_store_pairs(void *to, lanes a, lanes b)
{
    const lanes low = _mm256_unpacklo_ps(a, b), high = _mm256_unpackhi_ps(a, b);
    lanes_store(to, _mm256_permute2f128_ps(low, high, 0x20));
    lanes_store((float *)to + LANES, _mm256_permute2f128_ps(low, high, 0x31));
}

/* Transposes the lower halves of four vectors, and the upper halves. */
P2_INLINE struct quad transposed(lanes a, lanes b, lanes c, lanes d)
{
    lanes ab_low = _mm256_unpacklo_ps(a, b), ab_high = _mm256_unpackhi_ps(a, b);
    lanes cd_low = _mm256_unpacklo_ps(c, d), cd_high = _mm256_unpackhi_ps(c, d);
    return (struct quad){
        {_mm256_shuffle_ps(ab_low, cd_low, 0x44), _mm256_shuffle_ps(ab_low, cd_low, 0xee),
         _mm256_shuffle_ps(ab_high, cd_high, 0x44), _mm256_shuffle_ps(ab_high, cd_high, 0xee)}};
}

P2_INLINE lanes load_two(const char *records, const uint32_t *at)
{
    return _mm256_loadu2_m128((const void *)(records + at[4]), (const void *)(records + at[0]));
}

P2_INLINE void store_two(char *records, const uint32_t *at, lanes two)
{
    _mm256_storeu2_m128((void *)(records + at[4]), (void *)(records + at[0]), two);
}

P2_INLINE struct quad quad_gather(const void *records, const uint32_t *at)
{
    return transposed(load_two(records, at), load_two(records, at + 1), load_two(records, at + 2),
                      load_two(records, at + 3));
}

P2_INLINE lanes load_two_fields(const void *const *records, size_t offset)
{
    return _mm256_loadu2_m128((const void *)((const char *)records[4] + offset),
                              (const void *)((const char *)records[0] + offset));
}

P2_INLINE struct quad quad_gather_field(const void *const *records, size_t offset)
{
    return transposed(load_two_fields(records, offset), load_two_fields(records + 1, offset),
                      load_two_fields(records + 2, offset), load_two_fields(records + 3, offset));
}

P2_INLINE void quad_scatter(void *records, const uint32_t *at, struct quad fields)
{
    struct quad rows = transposed(fields.of[0], fields.of[1], fields.of[2], fields.of[3]);
    store_two(records, at, rows.of[0]);
    store_two(records, at + 1, rows.of[1]);
    store_two(records, at + 2, rows.of[2]);
    store_two(records, at + 3, rows.of[3]);
}

P2_INLINE void quad_add(void *records, const uint32_t *at, struct quad fields)
{
    const struct quad rows = transposed(fields.of[0], fields.of[1], fields.of[2], fields.of[3]);
    const lanes sums[] = {
        load_two(records, at) + rows.of[0], load_two(records, at + 1) + rows.of[1],
        load_two(records, at + 2) + rows.of[2], load_two(records, at + 3) + rows.of[3]};
    store_two(records, at, sums[0]);
    store_two(records, at + 1, sums[1]);
    store_two(records, at + 2, sums[2]);
    store_two(records, at + 3, sums[3]);
}

#endif
