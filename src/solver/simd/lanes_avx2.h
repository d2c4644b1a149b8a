/* The operations of lanes.h with AVX2 and BMI2. Only kernels_avx2.c includes this. */
#ifndef P2_LANES_AVX2_H
#define P2_LANES_AVX2_H

#include <immintrin.h>

KERNEL lanes lanes_max(lanes a, lanes b)
{
    return _mm256_max_ps(a, b);
}

KERNEL lanes lanes_min(lanes a, lanes b)
{
    return _mm256_min_ps(a, b);
}

KERNEL lanes lanes_sqrt(lanes a)
{
    return _mm256_sqrt_ps(a);
}

KERNEL unsigned lanes_bits(lane_ints truths)
{
    return (unsigned)_mm256_movemask_ps((lanes)truths);
}

/* Spreads the bits to bytes, and picks from the bytes 0 to 7 with them. */
KERNEL __m128i places_of(unsigned bits)
{
    uint64_t picked = _pext_u64(0x0706050403020100U, _pdep_u64(bits, 0x0101010101010101U) * 0xff);
    return _mm_cvtsi64_si128((long long)picked);
}

KERNEL size_t lanes_store_indices(uint32_t *indices, uint32_t first, unsigned bits)
{
    lanes_store(indices, (lanes)((lane_words)_mm256_cvtepu8_epi32(places_of(bits)) + first));
    return (size_t)__builtin_popcount(bits);
}

KERNEL size_t lanes_store_pairs(struct p2_pair *pairs, uint32_t a, uint32_t first, unsigned bits)
{
    __m128i bytes = places_of(bits);
    __m256i base = _mm256_set1_epi64x((long long)((uint64_t)first << 32 | a));
    __m256i low = _mm256_slli_epi64(_mm256_cvtepu8_epi64(bytes), 32);
    __m256i high = _mm256_slli_epi64(_mm256_cvtepu8_epi64(_mm_srli_si128(bytes, 4)), 32);
    lanes_store(pairs, (lanes)_mm256_add_epi64(base, low));
    lanes_store(pairs + 4, (lanes)_mm256_add_epi64(base, high));
    return (size_t)__builtin_popcount(bits);
}

/* Transposes the lower halves of four vectors, and the upper halves. */
KERNEL struct quad transposed(lanes a, lanes b, lanes c, lanes d)
{
    lanes ab_low = _mm256_unpacklo_ps(a, b), ab_high = _mm256_unpackhi_ps(a, b);
    lanes cd_low = _mm256_unpacklo_ps(c, d), cd_high = _mm256_unpackhi_ps(c, d);
    return (struct quad){
        {_mm256_shuffle_ps(ab_low, cd_low, 0x44), _mm256_shuffle_ps(ab_low, cd_low, 0xee),
         _mm256_shuffle_ps(ab_high, cd_high, 0x44), _mm256_shuffle_ps(ab_high, cd_high, 0xee)}};
}

KERNEL lanes load_two(const char *records, const uint32_t *at)
{
    return _mm256_loadu2_m128((const void *)(records + at[4]), (const void *)(records + at[0]));
}

KERNEL void store_two(char *records, const uint32_t *at, lanes two)
{
    _mm256_storeu2_m128((void *)(records + at[4]), (void *)(records + at[0]), two);
}

KERNEL struct quad quad_gather(const void *records, const uint32_t *at)
{
    return transposed(load_two(records, at), load_two(records, at + 1), load_two(records, at + 2),
                      load_two(records, at + 3));
}

KERNEL void quad_scatter(void *records, const uint32_t *at, struct quad fields)
{
    struct quad rows = transposed(fields.of[0], fields.of[1], fields.of[2], fields.of[3]);
    store_two(records, at, rows.of[0]);
    store_two(records, at + 1, rows.of[1]);
    store_two(records, at + 2, rows.of[2]);
    store_two(records, at + 3, rows.of[3]);
}

#endif
