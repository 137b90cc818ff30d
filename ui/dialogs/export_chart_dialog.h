#pragma once

namespace npuscope {

class FigureView;

/// Previews a view's chart as a slide, and copies or saves it. The choices last until the program ends.
void askHowToExportChart(FigureView& view);

} // namespace npuscope
