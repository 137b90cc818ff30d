#pragma once

#include <cstdint>

namespace npuscope {

/// Compresses one block of SHA-256 with the processor's own instructions, which are some eight times as fast and so
/// keep hashing from slowing an upload. False where it has none.
bool compressWithInstructions(std::uint32_t* state, const char* block, const std::uint32_t* roundConstants);

} // namespace npuscope
