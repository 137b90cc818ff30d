#pragma once

#include "ui/charts/report_export.h"

class QWidget;

namespace npuscope {

/// Gets a line for the status bar.
using Announce = std::function<void(const QString&)>;

/// Asks for a file, and writes the report there.
void saveReport(QWidget* parent, const Report& report, const ReportFormat& format, const ReportLook& look,
                const Announce& announce);

/// Asks which slides a deck or a PDF should have and how they should look, and then saves it.
void askForDeck(QWidget* parent, const Report& report, const Announce& announce);

} // namespace npuscope
