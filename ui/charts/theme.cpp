#include "ui/charts/theme.h"

#include <cmath>

namespace npuscope {

Theme Theme::light()
{
    return {.isDark = false,
            .window = 0xF1F3F6,
            .panel = 0xFFFFFF,
            .text = 0x1B2230,
            .muted = 0x5C6878,
            .line = 0xE0E4EA,
            .accent = 0x0A66C2,
            .good = 0x0B8A5F,
            .warning = 0x9A5B00,
            .error = 0xC22E2E};
}

Theme Theme::dark()
{
    return {.isDark = true,
            .window = 0x12151A,
            .panel = 0x1B1F26,
            .text = 0xE8EBF0,
            .muted = 0x9AA5B4,
            .line = 0x2E343F,
            .accent = 0x58A9F5,
            .good = 0x3CC796,
            .warning = 0xF0B24D,
            .error = 0xF47C7C};
}

QColor Theme::colourOf(Meaning meaning) const
{
    if (const auto found = replaced.find(meaning); found != replaced.end())
        return found->second;
    switch (meaning) {
    case Meaning::Npu:
        return isDark ? 0x2F7BD9 : 0x0072B2;
    case Meaning::Cpu:
        return 0xE69F00;
    case Meaning::Gpu:
        return isDark ? 0xB070F0 : 0x6F42C1;
    case Meaning::Delegate:
        return isDark ? 0xB08968 : 0x8C5E3C;
    case Meaning::Axi0:
        return 0x009E73;
    case Meaning::Axi1:
        return 0xCC79A7;
    case Meaning::Stage:
        return 0x8FD0F5;
    case Meaning::Remainder:
        return isDark ? 0x515A68 : 0xC2C8D1;
    case Meaning::Convolution:
        return isDark ? 0x8AD8F8 : 0x56B4E9;
    case Meaning::Depthwise:
        return 0x44AA99;
    case Meaning::Pooling:
        return 0xDDCC77;
    case Meaning::Elementwise:
        return 0xCC6677;
    case Meaning::OtherKind:
    case Meaning::Capture:
        return 0x9C92C4;
    case Meaning::Preprocessing:
        return 0x44AA99;
    case Meaning::Drawing:
        return 0xCC6677;
    case Meaning::Display:
        return 0xDDCC77;
    case Meaning::Function:
        return 0xEE8A4B;
    case Meaning::Line:
        return 0xF8D3B4;
    case Meaning::Faster:
        return 0x009E73;
    case Meaning::Slower:
    case Meaning::UseLowest:
        return 0xD55E00;
    case Meaning::UseLow:
        return 0xF4BD94;
    case Meaning::UseFair:
        return 0x7CC4F2;
    case Meaning::UseHigh:
        return 0x1B6CA8;
    case Meaning::Added:
        return isDark ? 0x58A9F5 : 0x2B7BCB;
    case Meaning::Removed:
        return isDark ? 0xB58CF0 : 0x8456C9;
    case Meaning::Cool:
        return isDark ? 0x2F3744 : 0xEEF1F5;
    case Meaning::Mild:
        return isDark ? 0x574632 : 0xFDEBCB;
    case Meaning::Warm:
        return isDark ? 0x8F5724 : 0xFAC588;
    case Meaning::Hot:
        return isDark ? 0xDE7C33 : 0xF08F4F;
    case Meaning::Hottest:
        return isDark ? 0xFF6A55 : 0xC4371F;
    case Meaning::Whole:
        break;
    }
    return isDark ? 0x8794A8 : 0x465265;
}

QColor Theme::colourOf(Severity severity) const
{
    if (severity == Severity::Error)
        return error;
    return severity == Severity::Warning ? warning : accent;
}

QColor Theme::tint(const QColor& colour, double strength) const
{
    const auto mix = [&](int back, int front) {
        return static_cast<int>(std::lround(std::lerp(back, front, strength)));
    };
    return {mix(panel.red(), colour.red()), mix(panel.green(), colour.green()), mix(panel.blue(), colour.blue())};
}

QColor inkOn(const QColor& fill)
{
    const auto linear = [](double channel) { return std::pow(channel, 2.2); };
    const double luminance =
        0.2126 * linear(fill.redF()) + 0.7152 * linear(fill.greenF()) + 0.0722 * linear(fill.blueF());
    return luminance > 0.2 ? QColor(0x0B0E13) : QColor(Qt::white);
}

QFont themeFont(double pixels, QFont::Weight weight)
{
    QFont font({QStringLiteral("Inter"), QStringLiteral("Liberation Sans"), QStringLiteral("Arial")});
    font.setStyleHint(QFont::SansSerif);
    font.setPixelSize(static_cast<int>(std::lround(pixels)));
    font.setWeight(weight);
    // Unhinted text measures the same at every scale, so what fits in the layout fits in an export.
    font.setHintingPreference(QFont::PreferVerticalHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

} // namespace npuscope
