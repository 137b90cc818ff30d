#pragma once

#include "core/figures/slide.h"
#include "core/store/files.h"
#include "ui/charts/flame_geometry.h"
#include "ui/charts/theme.h"

#include <QImage>

/// Figures as files. Every format and size has the same 16:9 layout, whatever the window's size.
namespace npuscope {

constexpr int narrowestExport = 320;
constexpr int widestExport = 3840;

struct ChartExport {
    Theme theme = Theme::light();
    bool isTransparent = false;
    /// In pixels. A PDF's page always has the size of a slide.
    int width = 1920;
    /// The part of a flame chart to show; all of it by default.
    std::optional<Interval> flameView;
};

QImage renderChart(const Figure& figure, const ChartExport& options);
/// At 1920 x 1080.
QImage renderSlide(const Figure& figure, const Theme& theme, std::optional<Interval> flameView = {});

/// Throws Failure, leaving any older file whole.
void savePng(const QImage& image, const Path& path);

/// Throws BadInput unless the name ends in .png, .svg or .pdf.
void checkChartPath(const Path& path);
/// The extension chooses the format. Throws BadInput for an empty figure, and Failure, leaving any older file whole.
void exportChart(const Figure& figure, const ChartExport& options, const Path& path);

/// One 16:9 page for each slide.
std::string writePdf(const std::vector<Slide>& slides, const Theme& theme);
/// A PNG of 1920 x 800 without title, subtitle, legend, warning and footer, for a deck that has those as text.
std::string pictureOfChart(const Figure& figure, const Theme& theme);

} // namespace npuscope
