#pragma once

#include "core/model/model_info.h"

#include <map>
#include <set>

/// Gives sizes to the dynamic dimensions of a model's inputs. A dimension that has none yet is open, and is -1.
namespace npuscope {

/// By the input's name. The empty name stands for a model's only input.
using InputShapes = std::map<std::string, std::vector<int>>;

/// Reads words of the form "NAME=1x3x96x128". Throws BadInput.
InputShapes parseInputShapes(const std::vector<std::string>& words);
/// The reverse, for one of them.
std::string describeInputShape(const std::string& name, const std::vector<int>& shape);

struct SizedInputs {
    std::vector<TensorInfo> inputs;
    /// The names of the shapes and of the dimensions that sized anything.
    std::set<std::string> usedShapes;
    std::set<std::string> usedDimensions;
};

/// A whole shape counts first, then a dimension's name, then the empty name, which stands for all other dimensions.
/// Throws BadInput for a shape that the model does not allow.
SizedInputs sizeInputs(const ModelInfo& model, const InputShapes& shapes, const std::map<std::string, int>& dimensions);

/// `model` with those inputs. An open dimension gets the size of another of its name, or else the file's, or else 1.
/// What the file says of other tensors is dropped where it no longer holds. Throws BadInput for too large an input.
ModelInfo withInputs(ModelInfo model, std::vector<TensorInfo> inputs);

bool hasOpenDimension(const TensorInfo& tensor);
/// "x [batch, tokens, 16]", or with "?" for a dynamic dimension without a name; joined by commas.
std::string describeDeclaredInputs(const std::vector<TensorInfo>& inputs);

} // namespace npuscope
