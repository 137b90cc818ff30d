#pragma once

#include <string>
#include <string_view>

/// Numbers for people to read. The spelling is the same in every locale.
namespace npuscope {

/// "1,324,925.5"
std::string formatNumber(double value, int decimals = 0);
/// "+8.1" or "-8.1"; what rounds to zero has no sign.
std::string formatSigned(double value, int decimals);
/// "0.385", "1.71", "50.5", "120": about three significant digits.
std::string formatBrief(double value);
/// "1.32 M"
std::string formatCompact(double value);
/// "181 kB"; units are powers of 1000.
std::string formatBytes(double bytes);
/// "1 GHz", "800 MHz"
std::string formatFrequency(double hertz);
/// "1 run", "200 runs"
std::string formatCounted(std::size_t count, std::string_view noun);

} // namespace npuscope
