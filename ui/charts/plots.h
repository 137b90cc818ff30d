#pragma once

#include "ui/charts/canvas.h"

/// Each kind of chart, painted into the room that the captions leave.
namespace npuscope {

void paintPlot(Canvas& canvas, const QRectF& rect, const BarChart& chart);
void paintPlot(Canvas& canvas, const QRectF& rect, const LineChart& chart);
void paintPlot(Canvas& canvas, const QRectF& rect, const SeriesChart& chart);
void paintPlot(Canvas& canvas, const QRectF& rect, const StripChart& chart);
void paintPlot(Canvas& canvas, const QRectF& rect, const Histogram& chart);
void paintPlot(Canvas& canvas, const QRectF& rect, const ScatterChart& chart);
void paintPlot(Canvas& canvas, const QRectF& rect, const Roofline& chart);

} // namespace npuscope
