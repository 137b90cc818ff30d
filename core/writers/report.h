#pragma once

#include "core/analysis/advice/advice.h"
#include "core/analysis/application/frame.h"
#include "core/analysis/compare/prediction_checks.h"
#include "core/figures/table.h"
#include "core/run/deck_choices.h"

namespace npuscope {

/// What every writer is given. makeReport() in core/session makes one.
struct Report {
    Results results;
    std::optional<FrameTime> frame;
    /// That frame after supposed changes.
    std::optional<FrameTime> whatIf;
    /// How many layers a report for people lists.
    std::size_t top = 12;
    /// The text report lists every figure of a run, instead of the dozen that matter most.
    bool listsAllMetrics = false;
    /// What the other runs are compared with; may be null.
    ResultPtr baseline;
    /// The runs to compare with it, where they are others than `results`.
    Results compared;
    /// The sections of a deck to include; all when empty.
    std::vector<std::string> sections;
    /// A deck of the story alone, without the appendix.
    bool isBrief = false;
    /// On `results` and `frame`, largest gain first.
    std::vector<Advice> advice;
    DeckChoices deck;
    /// A deck leaves them out.
    std::set<std::string> untickedModels;
    std::set<std::string> samples;
    /// The samples that are listed, but have no part in the frame, the advice or a deck.
    std::set<std::string> samplesSetAside;
    std::vector<Advice> adviceOnSelection;
    /// Of all the runs at hand, listed or not.
    std::vector<PredictionCheck> predictionChecks;
};

std::string writeText(const Report& report);
/// Schema 1; see docs/command-line.md.
std::string writeJson(const Report& report);
/// One row for each number, with its unit and origin, and one for each finding.
std::string writeCsv(const Report& report);
/// MLIA's standardized output, version 1.3.0. Throws BadInput for results of more than one model.
std::string writeMlia(const Report& report);

/// Trace Event JSON, for Perfetto: each model's mean inference, and every call of a traced application.
std::string writeTraceEvents(const Report& report);

/// Columns lined up for a terminal, each line indented by two spaces.
std::string alignedText(const Table& table);
/// Broken into lines for a terminal, for a text that starts at `indent` and goes on there.
std::string wrappedText(const std::string& text, std::size_t indent);
/// Tab-separated, for pasting into a spreadsheet.
std::string clipboardText(const Table& table);

} // namespace npuscope
