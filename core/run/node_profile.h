#pragma once

#include <string>
#include <vector>

namespace npuscope {

struct ProfiledNode {
    std::string name;
    std::string type;
    /// "CPUExecutionProvider" and the like.
    std::string provider;
    std::vector<int> outputShape;
    /// Mean per run.
    double milliseconds = 0;
};

/// A runtime's own profile, averaged over its runs. The first of several is left out as warm-up.
struct NodeProfile {
    /// In order of execution. Those inside a loop or a branch count towards it.
    std::vector<ProfiledNode> nodes;
    /// Of each run that was kept.
    std::vector<double> runMilliseconds;
};

} // namespace npuscope
