#pragma once

#include "core/analysis/result.h"

/// Checks of a result's figures against each other, whatever their source.
namespace npuscope {

/// Warns where layers miss their total by more than 1 %. A remainder whose cause is known is no miss, unless negative.
void checkPartsAddUp(Result& result);

/// Warns of any use of the MACs or of a memory that is over 100 %. Where it is the model's, no layer keeps its limit.
void checkFiguresArePossible(Result& result);

/// Whether the model's own use of the MACs or of a memory is over 100 %, so that nothing may be concluded from any.
bool hasImpossibleFigure(const Result& result);

} // namespace npuscope
