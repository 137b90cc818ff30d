#pragma once

#include "core/model/rewrite/editable_model.h"

/// The changes that are tried on a model. Each throws Failure with the reason if it does not apply or is not safe, and
/// may then have left the model half changed.
namespace npuscope {

/// Makes the quantised tensors behind float inputs and outputs the inputs and outputs, under the same names.
void removeFloatConversions(EditableModel& model);

/// Drops the outputs that `isKept` leaves out, and the operators that only they need.
void keepOutputs(EditableModel& model, const std::vector<bool>& isKept);

enum class CheapActivation { FusedRelu, LeakyRelu };

/// The name for a LOGISTIC and the MUL of its output with its input.
constexpr std::string_view swishActivation = "swish";

/// Whether operators of this type can be replaced. Swish is no type, and is not among them.
bool isCostlyActivation(std::string_view operatorType);
/// Those that the model has: types of operator, and swish.
std::vector<std::string> costlyActivationsOf(const EditableModel& model);
/// A ReLU stays an operator of its own where the one before it cannot take it in.
void replaceActivation(EditableModel& model, std::string_view activation, CheapActivation replacement);

/// Scales the sides of the image inputs, and every shape that follows from them. Returns the first one's new size, as
/// "96×96".
std::string scaleInputs(EditableModel& model, double factor);

} // namespace npuscope
