#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// The models that one target has been asked to measure since it was last idle, and how far it has got.
class Batch {
public:
    void add(const std::string& model);
    void remove(const std::string& model);
    /// Takes any snapshot of a run, and passes over those of other models.
    void note(const ResultPtr& result);

    /// "12 of 20"; empty for a single model, after the last, and while models take turns.
    std::string position() const;
    /// How much of the batch is done, given how much of the model in hand is.
    double fraction(double ofModel) const;
    /// Which models failed, grouped by cause. Nothing for a single model, whose own run says it.
    std::optional<Problem> failures() const;

private:
    struct Entry {
        std::string model;
        /// Null until it has begun.
        ResultPtr result;
    };

    std::size_t countRunning() const;
    std::size_t countEnded() const;

    std::vector<Entry> m_entries;
};

} // namespace npuscope
