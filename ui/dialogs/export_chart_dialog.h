#pragma once

#include "ui/charts/flame_geometry.h"

#include <QWidget>

#include <functional>

namespace npuscope {

/// Previews a chart as a slide, and copies or saves it. The choices last until the program ends. `name` suggests
/// the file's name, and `report` is told what was done.
void askHowToExportChart(QWidget* parent, const std::string& name, const Figure& figure,
                         std::optional<Interval> flameView, const std::function<void(const QString&)>& report);

} // namespace npuscope
