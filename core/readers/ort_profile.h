#pragma once

#include <string>
#include <string_view>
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

/// ONNX Runtime's JSON profile, averaged over its runs. The first of several is left out as warm-up.
struct OrtProfile {
    /// In order of execution. Those inside a loop or a branch count towards it.
    std::vector<ProfiledNode> nodes;
    /// Of each run that was kept.
    std::vector<double> runMilliseconds;
};

bool looksLikeOrtProfile(std::string_view text);

/// A run that is cut off is left out.
OrtProfile readOrtProfile(std::string_view text);

} // namespace npuscope
