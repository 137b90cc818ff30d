#include "ui/dialogs/fetch_dialog.h"

#include "remote/jobs/fetch_tools.h"
#include "remote/jobs/local_tools.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/state/bench.h"
#include "ui/widgets/appearance.h"

#include <QFormLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

#include <thread>

namespace npuscope {
namespace {

constexpr const char* title = "Fetch Vela and the Runtimes";

class FetchDialog : public FormDialog {
public:
    explicit FetchDialog(QWidget* parent)
        : FormDialog(parent, title)
        , m_status(plainLabel(hasLocalTools() && hasLocalPython()
                                  ? QStringLiteral("They are there. Fetching checks their versions.")
                                  : QString()))
        , m_progress(new QProgressBar)
        , m_fetch(addButton("Fetch", QDialogButtonBox::ActionRole))
    {
        addParagraph("Estimates need Arm's Vela compiler, and measuring on this computer needs TFLite and ONNX "
                     "Runtime. The example application needs OpenCV here too. Boards that have their own, and saved "
                     "runs, work without them.");
        addParagraph("pip downloads fixed versions into " + localToolsFolder().string() + ".", "muted");
        m_status->setWordWrap(true);
        m_progress->setRange(0, 0);
        m_progress->setTextVisible(false);
        form().addRow(m_status);
        form().addRow(m_progress);
        m_progress->hide();
        addButton("Cancel", QDialogButtonBox::RejectRole);
        m_fetch->setDefault(true);
        connect(m_fetch, &QPushButton::clicked, this, &FetchDialog::start);
    }

private:
    void start()
    {
        m_fetch->setEnabled(false);
        m_status->setText(QStringLiteral("Starting"));
        m_progress->show();
        fitHeight();
        m_worker = std::jthread([this](const std::stop_token& stop) {
            const auto showStep = [this](const Progress& progress) {
                QMetaObject::invokeMethod(this, [this, step = toQt(progress.step)] { m_status->setText(step); });
            };
            try {
                fetchLocalTools({stop, showStep});
                QMetaObject::invokeMethod(this, &QDialog::accept);
            } catch (const std::exception& failure) {
                QMetaObject::invokeMethod(this, [this, message = toQt(failure.what())] { showFailure(message); });
            }
        });
    }

    void showFailure(const QString& message)
    {
        m_status->setText(message);
        m_progress->hide();
        m_fetch->setEnabled(true);
        fitHeight();
    }

    void fitHeight()
    {
        form().invalidate();
        layout()->activate();
        resize(width(), layout()->totalHeightForWidth(width()));
    }

    QLabel* m_status;
    QProgressBar* m_progress;
    QPushButton* m_fetch;
    /// Closing the dialog deletes it, which stops the download.
    std::jthread m_worker;
};

/// Measures the model of `failed`, and the others that failed on its target for the same reason.
void measureAgain(const Library& library, Bench& bench, const Result& failed)
{
    std::vector<std::string> names{failed.name};
    for (const auto& result : library.shownResults()) {
        if (result->name != failed.name && result->target == failed.target && result->finding(finding::toolsNotFetched))
            names.push_back(result->name);
    }
    bench.measure(names, failed.target);
}

} // namespace

void offerFetch(QWidget* parent, Bench& bench, const std::function<void()>& resume)
{
    if (auto* open = parent->window()->findChild<QDialog*>(toQt(title)); open && open->isVisible()) {
        open->raise();
        return;
    }
    auto* dialog = new FetchDialog(parent);
    QObject::connect(dialog, &QDialog::accepted, parent, [&bench, resume] {
        // A connection remembers which runtimes it found.
        if (bench.current().config().isLocal() && !bench.current().isBusy()) {
            bench.disconnectCurrent();
            bench.connectCurrent();
        }
        resume();
    });
    // On a first start the window has yet to appear, and the dialog is placed over it.
    QMetaObject::invokeMethod(dialog, &QDialog::show, Qt::QueuedConnection);
}

void offerFetchWhenNeeded(QWidget* parent, Library& library, Bench& bench)
{
    const auto check = [parent, &library, &bench, offeredFor = std::make_shared<std::string>()] {
        const auto result = library.selectedResult();
        if (library.isLoading() || bench.isBusy() || !result || !result->finding(finding::toolsNotFetched)
            || result->id == *offeredFor || hasLocalTools())
            return;
        *offeredFor = result->id;
        offerFetch(parent, bench, [&library, &bench, result] { measureAgain(library, bench, *result); });
    };
    QObject::connect(&bench, &Bench::changed, parent, check);
}

} // namespace npuscope
