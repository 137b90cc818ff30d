#include "core/events/sha256.h"
#include "core/events/sha256_instructions.h"

#include <bit>

namespace npuscope {
namespace {

constexpr std::size_t blockBytes = 64;

/// The first 32 fractional bits of the cube roots of the first 64 primes.
constexpr std::array<std::uint32_t, 64> roundConstants{
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

} // namespace

void Sha256::compress(const char* block)
{
    if (compressWithInstructions(m_state.data(), block, roundConstants.data()))
        return;
    using std::rotr;
    std::array<std::uint32_t, 64> schedule{};
    for (std::size_t i = 0; i < blockBytes; ++i)
        schedule[i / 4] = schedule[i / 4] << 8U | static_cast<unsigned char>(block[i]);
    for (std::size_t i = 16; i < schedule.size(); ++i) {
        const auto early = schedule[i - 15];
        const auto late = schedule[i - 2];
        schedule[i] = schedule[i - 16] + (rotr(early, 7) ^ rotr(early, 18) ^ early >> 3U) + schedule[i - 7]
            + (rotr(late, 17) ^ rotr(late, 19) ^ late >> 10U);
    }

    auto [a, b, c, d, e, f, g, h] = m_state;
    for (std::size_t i = 0; i < schedule.size(); ++i) {
        const auto first =
            h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + roundConstants[i] + schedule[i];
        const auto second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g;
        g = f;
        f = e;
        e = d + first;
        d = c;
        c = b;
        b = a;
        a = first + second;
    }
    const std::array mixed{a, b, c, d, e, f, g, h};
    for (std::size_t i = 0; i < m_state.size(); ++i)
        m_state[i] += mixed[i];
}

void Sha256::add(std::string_view bytes)
{
    m_length += bytes.size();
    if (!m_pending.empty()) {
        const auto filling = bytes.substr(0, blockBytes - m_pending.size());
        m_pending += filling;
        bytes.remove_prefix(filling.size());
        if (m_pending.size() < blockBytes)
            return;
        compress(m_pending.data());
    }
    for (; bytes.size() >= blockBytes; bytes.remove_prefix(blockBytes))
        compress(bytes.data());
    m_pending = bytes;
}

std::string Sha256::finish()
{
    std::string padding = "\x80";
    padding.append((2 * blockBytes - 9 - m_pending.size()) % blockBytes, '\0');
    for (int shift = 56; shift >= 0; shift -= 8)
        padding += static_cast<char>(m_length * 8 >> shift);
    add(padding);

    std::string digest;
    for (const auto word : m_state) {
        for (int shift = 28; shift >= 0; shift -= 4)
            digest += "0123456789abcdef"[word >> shift & 15U];
    }
    return digest;
}

std::string sha256(std::string_view bytes)
{
    Sha256 hash;
    hash.add(bytes);
    return hash.finish();
}

} // namespace npuscope
