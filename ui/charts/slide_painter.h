#pragma once

#include "core/figures/slide.h"
#include "ui/charts/theme.h"

#include <QPainter>

namespace npuscope {

/// Paints a slide with its captions over all of `rect`, in large type that scales with it.
void paintSlide(QPainter& painter, const QRectF& rect, const Slide& slide, const Theme& theme);

} // namespace npuscope
