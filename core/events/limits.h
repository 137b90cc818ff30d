#pragma once

#include <cstddef>

namespace npuscope::limits {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
constexpr std::size_t fileBytes = 2048 * mebibyte;
constexpr std::size_t lineBytes = 16 * mebibyte;
constexpr std::size_t payloadBytes = 256 * mebibyte;
constexpr std::size_t nesting = 256;
constexpr std::size_t samples = 10'000'000;

} // namespace npuscope::limits
