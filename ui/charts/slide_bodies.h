#pragma once

#include "core/figures/slide.h"
#include "ui/charts/canvas.h"

/// What a slide shows in place of a chart, in the largest type that fits the room that the captions leave.
namespace npuscope {

void paintBody(Canvas& canvas, const QRectF& room, const Table& table);
void paintBody(Canvas& canvas, const QRectF& room, const Statements& statements);

/// Over the whole of `rect`, in place of the captions.
void paintCover(Canvas& canvas, const QRectF& rect, const Figure& captions);

} // namespace npuscope
