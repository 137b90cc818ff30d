#pragma once

class QWidget;

namespace npuscope {

/// Opens the manual in a window of its own, or raises that window.
void showManual(QWidget* parent);

} // namespace npuscope
