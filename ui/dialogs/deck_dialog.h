#pragma once

#include "ui/charts/report_export.h"
#include "ui/state/library.h"

class QWidget;

namespace npuscope {

/// Gets a line for the status bar.
using Announce = std::function<void(const QString&)>;

/// Asks for a file, and writes the report there.
void saveReport(QWidget* parent, const Report& report, const ReportFormat& format, const ReportLook& look,
                const Announce& announce);

/// Asks which slides a deck or a PDF should have and how they should look, and then saves it. The library
/// keeps each choice of slides as it is made.
void askForDeck(QWidget* parent, Library& library, const Report& report, const Announce& announce);

} // namespace npuscope
