#include "ui/dialogs/export_chart_dialog.h"

#include "ui/charts/image_export.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"

#include <QClipboard>
#include <QComboBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPainter>
#include <QPointer>
#include <QPushButton>

#include <array>

namespace npuscope {
namespace {

struct ChartFormat {
    const char* label;
    const char* extension;
    const char* filter;
    int width;
};

constexpr std::array<ChartFormat, 4> chartFormats{{{"PNG, 1920 × 1080", ".png", "PNG image (*.png)", 1920},
                                                   {"PNG, 4K", ".png", "PNG image (*.png)", widestExport},
                                                   {"SVG", ".svg", "SVG drawing (*.svg)", 1920},
                                                   {"PDF", ".pdf", "PDF document (*.pdf)", 1920}}};

enum ChartBackground { lightBackground, darkBackground, noBackground };

/// Holds what will be exported, and shows it.
class ChartPreview : public QWidget {
public:
    explicit ChartPreview(Figure shown)
        : figure(std::move(shown))
    {
        setObjectName(QStringLiteral("Preview"));
        setAccessibleName(objectName());
        setMinimumSize(768, 432);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    }

    Figure figure;
    ChartExport options;

protected:
    void paintEvent(QPaintEvent*) override
    {
        QRect page({}, QSize(1920, 1080).scaled(size(), Qt::KeepAspectRatio));
        page.moveCenter(rect().center());
        auto scaled = options;
        scaled.width = qRound(page.width() * devicePixelRatioF());
        QPainter painter(this);
        painter.fillRect(page, chequers());
        painter.drawImage(page, renderChart(figure, scaled));
        painter.setPen(currentTheme().line);
        painter.drawRect(page.adjusted(0, 0, -1, -1));
    }

private:
    static QBrush chequers()
    {
        QImage tile(2, 2, QImage::Format_RGB32);
        tile.fill(Qt::white);
        tile.setPixelColor(0, 0, Theme::light().window);
        tile.setPixelColor(1, 1, Theme::light().window);
        return {tile.scaled(20, 20)};
    }
};

} // namespace

void askHowToExportChart(FigureView& view)
{
    static int lastBackground = lightBackground;
    static int lastFormat = 0;

    const auto& figure = view.figure();
    const auto name = view.objectName().toLower().toStdString();
    const auto flameView = view.flameView();
    // The dialog belongs to the window, and may outlive the view.
    const auto report = [guarded = QPointer(&view)](const QString& message) {
        if (guarded)
            emit guarded->exported(message);
    };

    auto* dialog = new FormDialog(&view, "Export Chart");
    auto* preview = new ChartPreview(figure);
    dialog->form().addRow(preview);
    auto* title = dialog->addLine("Title", figure.title, "No title");
    title->setCursorPosition(0);
    const QStringList backgrounds{QStringLiteral("Light"), QStringLiteral("Dark"), QStringLiteral("Transparent")};
    auto* background = dialog->addField("Background", comboBox("Background", backgrounds, lastBackground));
    QStringList formats;
    for (const auto& entry : chartFormats)
        formats.append(toQt(entry.label));
    auto* format = dialog->addField("Format", comboBox("Format", formats, lastFormat));

    const auto apply = [=] {
        lastBackground = background->currentIndex();
        lastFormat = format->currentIndex();
        preview->figure.title = textOf(title);
        preview->options = {.theme = lastBackground == darkBackground ? Theme::dark() : Theme::light(),
                            .isTransparent = lastBackground == noBackground,
                            .width = chartFormats.at(lastFormat).width,
                            .flameView = flameView};
        preview->update();
    };
    apply();
    QObject::connect(title, &QLineEdit::textChanged, dialog, apply);
    QObject::connect(background, &QComboBox::currentIndexChanged, dialog, apply);
    QObject::connect(format, &QComboBox::currentIndexChanged, dialog, apply);

    dialog->addButton("Cancel", QDialogButtonBox::RejectRole);
    auto* copy = dialog->addButton("Copy", QDialogButtonBox::AcceptRole);
    copy->setToolTip(QStringLiteral("The clipboard always gets a picture, whatever the format."));
    QObject::connect(copy, &QPushButton::clicked, dialog, [=] {
        QGuiApplication::clipboard()->setImage(renderChart(preview->figure, preview->options));
        report(QStringLiteral("Chart copied to the clipboard"));
        dialog->accept();
    });
    // The dialog stays open until the file is written, so that a failure loses none of the choices.
    auto* save = dialog->addButton("Save…", QDialogButtonBox::AcceptRole);
    save->setDefault(true);
    QObject::connect(save, &QPushButton::clicked, dialog, [=] {
        const auto& chosen = chartFormats.at(format->currentIndex());
        askWhereToSave(dialog, safeFileName(name) + chosen.extension, chosen.filter, [=](const Path& path) {
            exportChart(preview->figure, preview->options, path);
            report(QStringLiteral("Saved ") + toQt(path.string()));
            dialog->accept();
        });
    });
    dialog->setMinimumWidth(dialog->layout()->minimumSize().width());
    dialog->open();
}

} // namespace npuscope
