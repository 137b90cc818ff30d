#pragma once

#include "core/analysis/result.h"
#include "ui/panels/model_row_delegate.h"

#include <QDateTime>
#include <QListWidget>

/// What the list of models and the list of runs have in common.
namespace npuscope {

/// Names the list, has ModelRowDelegate paint it, and returns it.
QListWidget* styleRowList(QListWidget* list, const char* name);
void setRowCount(QListWidget& list, std::size_t count);
/// Empty for null.
std::string keyOf(const QListWidgetItem* item);

QDateTime startOf(const Result& result);
/// "5 min ago"
std::string ageOf(const Result& result);
/// Fills in all but the item's name and key. `when` is the small print of a complete run that was measured.
void describeResult(QListWidgetItem& item, const Result& result, const std::string& when);

} // namespace npuscope
