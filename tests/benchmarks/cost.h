#pragma once

#include <string>
#include <vector>

namespace npuscope::test {

struct Cost {
    double seconds = 0;
    /// The peak resident size of the largest process, among the command and the children that it waited for.
    double megabytes = 0;
    int status = -1;
    std::string output;
    std::string errors;
};

Cost costOf(const std::vector<std::string>& command);
/// Of npuscope-cli with these arguments.
Cost costOfCli(std::vector<std::string> arguments);

} // namespace npuscope::test
