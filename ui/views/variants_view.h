#pragma once

#include "core/analysis/compare/tuning.h"
#include "ui/views/view.h"

#include <map>
#include <set>

class QLabel;
class QListWidget;
class QPlainTextEdit;
class QPushButton;

namespace npuscope {

class Bench;
class FigureView;
class SegmentedControl;
class TableView;

/// Tries changes to the selected model, ranks the variants, and saves their files.
class VariantsView : public View {
public:
    VariantsView(Library& library, Bench& bench);

private:
    void refresh() override;
    QWidget* makeDetails();
    void tryChanges();
    void updateTryButton();
    void showOutputs();
    void pick(const std::string& runId);
    /// Null while the original is picked.
    const PricedVariant* picked() const;
    void showPicked();

    Bench& m_bench;
    SegmentedControl* m_chooser;
    QLabel* m_hint;
    QPushButton* m_try;
    FigureView* m_chart;
    TableView* m_table;
    QWidget* m_details;
    QLabel* m_outputsHeading;
    QListWidget* m_outputs;
    QPlainTextEdit* m_notes;
    QPushButton* m_saveRewritten;
    QPushButton* m_saveCompiled;

    /// The selected model, or the selected variant's original.
    std::string m_model;
    std::vector<TensorInfo> m_modelOutputs;
    std::optional<Tuning> m_tuning;
    /// Empty until the user picks a row; the best variant counts until then.
    std::string m_pickedRun;
    /// The names of the outputs that the user has unticked, by model.
    std::map<std::string, std::set<std::string>> m_unticked;
};

} // namespace npuscope
