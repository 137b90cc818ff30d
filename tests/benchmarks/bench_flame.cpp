// Frame times of the real flame widget while it pans and zooms through a million spans at 1920 x 1080, beside a
// baseline that fills one rectangle for each span in view.

#include "core/analysis/statistics.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/flame_view.h"

#include <QApplication>
#include <QElapsedTimer>

#include <fmt/format.h>

#include <random>

using namespace npuscope;

namespace {

/// Model, 10 partitions, 50,000 layers and 950,000 operations of widely varying length.
std::shared_ptr<const FlameChart> millionSpans()
{
    auto chart = std::make_shared<FlameChart>();
    chart->unit = "ms";
    for (int index = 0; index < 5000; ++index)
        chart->items.push_back({.label = fmt::format("block{}/depthwise", index),
                                .meaning = static_cast<Meaning>(static_cast<int>(Meaning::Convolution) + index % 5)});
    chart->rows.resize(4);
    std::mt19937 random(1);
    std::lognormal_distribution<double> length(-6, 1.5);
    constexpr std::array spansInEach{950'000, 95'000, 19, 1};
    double position = 0;
    for (int index = 0; index < spansInEach[0]; ++index) {
        const double start = std::exchange(position, position + length(random));
        for (std::size_t depth = 0; depth < spansInEach.size(); ++depth) {
            if (index % spansInEach[depth] == 0)
                chart->rows[depth].push_back(
                    {start, start, static_cast<std::uint32_t>(random() % chart->items.size())});
            chart->rows[depth].back().end = position;
        }
    }
    return chart;
}

/// In from the whole to a few operations, panning all the while, and out again.
void step(FlameNavigator& navigator, int frame, int frames)
{
    const auto view = navigator.view();
    const double factor = std::pow(1e5, 2.0 / frames);
    navigator.zoom(frame < frames / 2 ? factor : 1 / factor, view.start + 0.4 * view.length());
    navigator.pan(0.03 * view.length());
}

void paintEverySpan(QImage& image, const FlameNavigator& navigator)
{
    QPainter painter(&image);
    painter.fillRect(image.rect(), Qt::white);
    const auto view = navigator.view();
    const double scale = image.width() / view.length();
    double top = 0;
    for (const auto& row : navigator.chart().rows) {
        for (const auto& span : row) {
            if (span.end > view.start && span.start < view.end)
                painter.fillRect(QRectF(std::max(0.0, (span.start - view.start) * scale), top,
                                        std::clamp((span.end - span.start) * scale, 1.0, 1920.0), 95),
                                 Qt::blue);
        }
        top += 96;
    }
}

void report(const char* name, int frames, const std::function<void(int)>& drawFrame)
{
    std::vector<double> times;
    for (int frame = 0; frame < frames; ++frame) {
        QElapsedTimer timer;
        timer.start();
        drawFrame(frame);
        times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    }
    fmt::print("{:<24} {:4} frames   p50 {:7.2f} ms   p95 {:7.2f} ms   max {:7.2f} ms\n", name, frames,
               quantile(times, 0.5), quantile(times, 0.95), quantile(times, 1));
}

} // namespace

int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    applyTheme(ThemeChoice::Light);
    FlameView view;
    view.resize(1920, 1080);
    view.setFigure({.title = "A million spans", .chart = millionSpans()});
    view.show();
    QApplication::processEvents();

    constexpr int frames = 600;
    report("Flame chart", frames, [&](int frame) {
        view.navigate([&](FlameNavigator& navigator) { step(navigator, frame, frames); });
        view.repaint();
    });
    QImage image(view.size(), QImage::Format_RGB32);
    auto navigator = view.navigator();
    navigator.showAll();
    report("A rectangle a span", frames / 10, [&](int frame) {
        step(navigator, frame, frames / 10);
        paintEverySpan(image, navigator);
    });
    return 0;
}
