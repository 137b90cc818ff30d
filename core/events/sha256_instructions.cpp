#include "core/events/sha256_instructions.h"

#if defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#include <sys/auxv.h>
#endif

namespace npuscope {
namespace {

#if defined(__x86_64__)

bool hasInstructions()
{
    unsigned unused = 0;
    unsigned features = 0;
    return __get_cpuid_count(7, 0, &unused, &features, &unused, &unused) != 0 && (features & bit_SHA) != 0;
}

[[gnu::target("sha,sse4.1")]] void compressBlock(std::uint32_t* state, const char* block,
                                                 const std::uint32_t* constants)
{
    const auto word = [&](int index) { return static_cast<int>(state[index]); };
    const auto bigEndian = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
    // The instructions take the eight words in these two groups.
    auto abef = _mm_set_epi32(word(0), word(1), word(4), word(5));
    auto cdgh = _mm_set_epi32(word(2), word(3), word(6), word(7));
    __m128i schedule[4];
#pragma GCC unroll 16
    for (int step = 0; step < 16; ++step) {
        auto& words = schedule[step % 4];
        if (step < 4) {
            words = _mm_shuffle_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(block) + step), bigEndian);
        } else {
            const auto latest = schedule[(step + 3) % 4];
            const auto partial = _mm_sha256msg1_epu32(words, schedule[(step + 1) % 4]);
            words = _mm_sha256msg2_epu32(_mm_add_epi32(partial, _mm_alignr_epi8(latest, schedule[(step + 2) % 4], 4)),
                                         latest);
        }
        const auto keyed = _mm_add_epi32(words, _mm_loadu_si128(reinterpret_cast<const __m128i*>(constants) + step));
        cdgh = _mm_sha256rnds2_epu32(cdgh, abef, keyed);
        abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(keyed, 0x0E));
    }
    const int mixed[]{_mm_extract_epi32(abef, 3), _mm_extract_epi32(abef, 2), _mm_extract_epi32(cdgh, 3),
                      _mm_extract_epi32(cdgh, 2), _mm_extract_epi32(abef, 1), _mm_extract_epi32(abef, 0),
                      _mm_extract_epi32(cdgh, 1), _mm_extract_epi32(cdgh, 0)};
    for (int index = 0; index < 8; ++index)
        state[index] += static_cast<std::uint32_t>(mixed[index]);
}

#elif defined(__aarch64__)

bool hasInstructions()
{
    return (getauxval(AT_HWCAP) & HWCAP_SHA2) != 0;
}

[[gnu::target("+crypto")]] void compressBlock(std::uint32_t* state, const char* block, const std::uint32_t* constants)
{
    auto abcd = vld1q_u32(state);
    auto efgh = vld1q_u32(state + 4);
    uint32x4_t schedule[4];
#pragma GCC unroll 16
    for (int step = 0; step < 16; ++step) {
        auto& words = schedule[step % 4];
        words = step < 4
            ? vreinterpretq_u32_u8(vrev32q_u8(vld1q_u8(reinterpret_cast<const std::uint8_t*>(block) + 16 * step)))
            : vsha256su1q_u32(vsha256su0q_u32(words, schedule[(step + 1) % 4]), schedule[(step + 2) % 4],
                              schedule[(step + 3) % 4]);
        const auto keyed = vaddq_u32(words, vld1q_u32(constants + 4 * step));
        const auto before = abcd;
        abcd = vsha256hq_u32(abcd, efgh, keyed);
        efgh = vsha256h2q_u32(efgh, before, keyed);
    }
    vst1q_u32(state, vaddq_u32(vld1q_u32(state), abcd));
    vst1q_u32(state + 4, vaddq_u32(vld1q_u32(state + 4), efgh));
}

#else

bool hasInstructions()
{
    return false;
}

void compressBlock(std::uint32_t*, const char*, const std::uint32_t*) { }

#endif

} // namespace

bool compressWithInstructions(std::uint32_t* state, const char* block, const std::uint32_t* roundConstants)
{
    static const bool isAvailable = hasInstructions();
    if (isAvailable)
        compressBlock(state, block, roundConstants);
    return isAvailable;
}

} // namespace npuscope
