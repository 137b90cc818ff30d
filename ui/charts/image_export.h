#pragma once

#include "core/store/files.h"
#include "ui/charts/flame_geometry.h"
#include "ui/charts/theme.h"

#include <QImage>

namespace npuscope {

/// The figure laid out for a 16:9 slide, at 1920 x 1080, whatever the window's size.
QImage renderSlide(const Figure& figure, const Theme& theme, std::optional<Interval> flameView = {});

/// Throws Failure, leaving any older file whole.
void savePng(const QImage& image, const Path& path);

} // namespace npuscope
