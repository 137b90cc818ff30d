#pragma once

#include "core/analysis/compare/tuning.h"
#include "core/figures/figure.h"
#include "core/figures/table.h"

/// What the changes that were tried are worth.
namespace npuscope {

/// Each original with its ranked variants below it. Where they are too many, each model keeps its best.
Figure variantsFigure(const std::vector<Tuning>& tunings);

/// The original and then its variants, each row with its run's id as key.
Table variantsTable(const Tuning& tuning);

/// What to know before using a variant, in sentences: its check, its need of retraining, why it has no rank.
std::string describeVariant(const PricedVariant& priced);
/// Python for the conversions that an application must take over, with each scale and zero point. May be empty.
std::string conversionCode(const Variant& variant);
/// "input-size (half the input's sides): CONV_2D … fixes the size."
std::string describeRefusal(const RefusedChange& refused);

} // namespace npuscope
