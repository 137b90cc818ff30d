#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace npuscope {

/// SHA-256 (FIPS 180-4). It is written here because the agent may rely on no library of the board's.
class Sha256 {
public:
    void add(std::string_view bytes);
    /// The digest in lower-case hexadecimal. The object is spent afterwards.
    std::string finish();

private:
    void compress(const char* block);

    std::array<std::uint32_t, 8> m_state{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                         0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    std::string m_pending;
    std::uint64_t m_length = 0;
};

std::string sha256(std::string_view bytes);

} // namespace npuscope
