#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace npuscope::test {

/// A parser of ours, and all that is done with what it reads. It may throw Failure, and nothing else.
struct FuzzTarget {
    std::string name;
    void (*read)(const std::string& bytes);
    /// Files of the shared data whose paths hold this are examples of its input.
    std::string examplePath;
    /// An example for a parser that has none there.
    std::string example;
};

const std::vector<FuzzTarget>& fuzzTargets();

/// The target's examples, each cut to a size that is quick to read.
std::vector<std::string> examplesOf(const FuzzTarget& target);

} // namespace npuscope::test
