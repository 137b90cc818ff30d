#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

/// The parts of a TFLite file into which a vendor's compiler puts its work. The views point into the file's bytes.
namespace npuscope {

struct CustomInput {
    std::vector<int> shape;
    /// Empty unless the tensor is a constant.
    std::string_view data;
};

struct CustomOperator {
    /// Its index among the model's nodes.
    int node = 0;
    std::string type;
    /// They end before the first one that is absent or damaged.
    std::vector<CustomInput> inputs;
};

struct CustomContent {
    std::string description;
    std::map<std::string, std::string_view> metadata;
    std::vector<CustomOperator> operators;
};

} // namespace npuscope
