#include "ui/charts/shortening.h"

#include <QRegularExpression>

#include <algorithm>

namespace npuscope {
namespace {

QString withShorterNames(const QString& text, const QFontMetricsF& metrics, double width)
{
    // No word of the product's own is this long.
    constexpr qsizetype shortestName = 18;
    auto words = text.split(u' ');
    const auto isName = [](const QString& word) { return word.size() >= shortestName; };
    const auto names = std::ranges::count_if(words, isName);
    if (names == 0)
        return text;
    double room = width - metrics.horizontalAdvance(text) - 1;
    for (const auto& word : words)
        room += isName(word) ? metrics.horizontalAdvance(word) : 0;
    const double each = std::max(room / static_cast<double>(names), 12 * metrics.averageCharWidth());
    for (auto& word : words) {
        if (isName(word))
            word = metrics.elidedText(word, Qt::ElideMiddle, each);
    }
    return words.join(u' ');
}

QString withoutMiddle(const QString& text, const QFontMetricsF& metrics, double width)
{
    auto elided = metrics.elidedText(text, Qt::ElideMiddle, width);
    // The cut runs from `from` up to `to`, and is widened over any quantity that it would split.
    auto from = elided.indexOf(u'…');
    while (from >= 0 && !text.endsWith(QStringView(elided).mid(from + 1)))
        from = elided.indexOf(u'…', from + 1);
    if (from < 0 || elided == text)
        return elided;
    qsizetype to = text.size() - (elided.size() - from - 1);
    // In a sentence, whole words go.
    if (constexpr int fewestSpaces = 8; text.count(u' ') >= fewestSpaces) {
        from = std::max<qsizetype>(0, text.lastIndexOf(u' ', from));
        const auto space = text.indexOf(u' ', to);
        to = space < 0 ? text.size() : space;
    }
    static const QRegularExpression quantity(
        QStringLiteral(R"((?<![^\s(])[-+−×]?\d[\d,.]*(?![^\s,;:)*])( [kMG]\b)?( (%|[A-Za-z]{1,6}\b))?\*?)"));
    for (auto matches = quantity.globalMatch(text); matches.hasNext();) {
        const auto match = matches.next();
        if (match.capturedStart() < to && match.capturedEnd() > from) {
            from = std::min(from, match.capturedStart());
            to = std::max(to, match.capturedEnd());
        }
    }
    return text.left(from) + u'…' + text.mid(to);
}

} // namespace

QString shortened(const QString& text, const QFontMetricsF& metrics, double width)
{
    if (metrics.horizontalAdvance(text) <= width)
        return text;
    auto line = withoutMiddle(text.contains(u' ') ? withShorterNames(text, metrics, width) : text, metrics, width);
    return line.replace(QStringLiteral("……"), QStringLiteral("…"));
}

QString leadingParts(QString label, const QFontMetricsF& metrics, double width)
{
    const auto separator = QStringLiteral(" · ");
    while (metrics.horizontalAdvance(label) > width && label.contains(separator))
        label.truncate(label.lastIndexOf(separator));
    return label;
}

} // namespace npuscope
