#pragma once

#include <QFontMetricsF>

/// Making a line of text fit. A number and its unit are shown whole or not at all.
namespace npuscope {

/// Long names in the text lose their middles first, and only then the text loses its own.
QString shortened(const QString& text, const QFontMetricsF& metrics, double width);

/// For a label such as "4 MB · 484 k beats": as many of its parts as fit, and always the first.
QString leadingParts(QString label, const QFontMetricsF& metrics, double width);

} // namespace npuscope
