#pragma once

namespace npuscope {

/// A round step that cuts `range` into about `count` parts.
double tickStep(double range, double count);
/// Digits after the point that tell such steps apart.
int decimalsFor(double step);

} // namespace npuscope
